"""The commands that mark a class, change its marks and report on it."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pgmquiz
from pgmquiz.cli import options
from pgmquiz.cli.terminal import NEEDS_ATTENTION, columns, printable, warn

if TYPE_CHECKING:
    from pgmquiz.classroom.regrading import Regraded
    from pgmquiz.classroom.report import Report
    from pgmquiz.grader.results import ExerciseResult

_results = click.argument("results", metavar="RESULTS_DIR", type=options.PATH)


@click.command()
@options.manifest
@click.argument("responses", type=options.PATH)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=options.PATH,
    help="Save the results, gradebooks, review list and feedback here.",
)
@click.option("--release", is_flag=True, help="Put full diagnoses and solutions in the feedback.")
@click.option("--fresh", is_flag=True, help="Set aside the responses that DIR already holds.")
@options.columns
@options.encoding
@options.templates
@options.workers
@options.as_json
def grade(
    manifest: Path, responses: Path, output: Path | None, as_json: bool, **settings: Any
) -> None:
    """Mark a table of responses, or a folder of answer files.

    MANIFEST_OR_DIR is a folder from `build`, or a JSON file from `generate`.

    A long table has the columns student, exercise, part and response. A wide one has a student's id
    and columns such as 1a and 1b. Rows that cannot be marked are listed, the others are marked, and
    the exit status is then 3.

    \b
    Example:
      pgmquiz grade hw1 responses.csv -o results
    """
    report = pgmquiz.grade(
        manifest, responses, output=output, **settings, progress=options.progress
    )
    if as_json:
        click.echo(report.to_json(), nl=False)
    else:
        for result in report.results if output is None else ():
            click.echo(_summary(result))
        click.echo(
            _tally(report) + (f" Saved in {output}; see review.csv there." if output else "")
        )
    warn(
        *report.notices, *dict.fromkeys(f"{r.place}: not marked: {r.reason}" for r in report.unused)
    )
    if report.unused:
        raise SystemExit(NEEDS_ATTENTION)


def _tally(report: Report) -> str:
    parts = [part for result in report.results for part in result.parts.values()]
    invalid = sum(part.verdict == "invalid" and bool(part.response.strip()) for part in parts)
    return (
        f"Exercises marked: {len(report.results)}. Invalid answers: {invalid}. "
        f"Responses read as {report.encoding or 'nothing'}."
    )


def _summary(result: ExerciseResult) -> str:
    who = f"{printable(result.student)}, " if result.student else ""
    rows = [
        [name, own.verdict, printable(own.read_as or own.response)[:40], printable(own.feedback)]
        for name, own in result.parts.items()
    ]
    heading = f"{who}{result.exercise}: {result.earned:g} of {result.possible:g} points"
    return f"{heading}\n{columns(rows, indent='  ')}\n"


@click.command()
@options.manifest
@_results
@click.option("--problem", help="Its id or number, or the fingerprint of one variant.")
@click.option("--part", help="Its letter or id.  [default: the whole problem]")
@click.option("--student", help="Change only this student's marks.")
@click.option("--tolerance", metavar="T", help="Mark to this tolerance, such as 0.005 or 1%.")
@click.option("--accept", metavar="TEXT", help="Also accept this answer, or this named mistake.")
@click.option("--void", is_flag=True, help="Give full marks, whatever was answered.")
@click.option("--override", metavar="POINTS", help="Set one student's points for one part.")
@click.option(
    "--undo", metavar="N", type=int, help="Withdraw the regrade that --history lists as N."
)
@click.option("--allow-lower", is_flag=True, help="Let marks fall as well as rise.")
@click.option("--reason", default="", help="A note for the history.")
@click.option("--apply", is_flag=True, help="Save the change. Without this it is only previewed.")
@click.option("--history", is_flag=True, help="List the regrades so far, and change nothing.")
@options.templates
@options.workers
@options.as_json
def regrade(manifest: Path, results: Path, history: bool, as_json: bool, **change: Any) -> None:
    """Preview a change to the marking, or apply it.

    RESULTS_DIR is where `grade` saved. Give a --problem and one of --tolerance, --accept, --void
    and --override; or else --undo or --history.

    \b
    Examples:
      pgmquiz regrade hw1 results --problem 1 --part c --tolerance 1%
      pgmquiz regrade hw1 results --problem 2 --void --apply
    """
    if history:
        click.echo(_history(results, as_json))
        return
    outcome = pgmquiz.regrade(manifest, results, **change, progress=options.progress)
    if as_json:
        moves = [move._asdict() for move in outcome.moves]
        shown = {"applied": change["apply"], "moves": moves, "spared": outcome.spared}
        click.echo(json.dumps(shown, indent=2))
    else:
        click.echo(_preview(outcome))
        click.echo(
            f"Saved in {results}." if change["apply"] else "Nothing is saved until you add --apply."
        )


def _preview(outcome: Regraded) -> str:
    from pgmquiz.classroom.totals import points_text

    rows = [
        [
            printable(move.student or ""),
            points_text(move.before),
            points_text(move.after),
            printable("; ".join(f"{part} {text[:40]}" for part, text in move.responses.items())),
        ]
        for move in outcome.moves
    ]
    falls = sum(move.after < move.before for move in outcome.moves)
    lines = [columns([["STUDENT", "BEFORE", "AFTER", "RESPONSES"], *rows])] if rows else []
    lines.append(f"Students who move: {len(rows)}, of whom {falls} down.")
    if outcome.spared:
        lines.append(
            f"Students who keep a higher mark: {outcome.spared}. --allow-lower lets them fall."
        )
    return "\n".join(lines)


def _history(results: Path, as_json: bool) -> str:
    from pgmquiz.classroom.report import load_results
    from pgmquiz.grader.stored import pretty_json

    adjustments = load_results(results).adjustments
    if as_json:
        return pretty_json(adjustments).rstrip()
    fields = ("when", "kind", "value", "problem", "part", "student", "reason")
    rows = [
        [str(number), *(printable(getattr(own, name) or "") for name in fields)]
        for number, own in enumerate(adjustments, start=1)
    ]
    return columns([["N", *map(str.upper, fields)], *rows])


@click.command()
@options.manifest
@_results
@click.option(
    "-o", "--output", metavar="DIR", type=options.PATH, help="Write here.  [default: RESULTS_DIR]"
)
@options.templates
@click.option("--json", "as_json", is_flag=True, help="Print JSON, and save only if -o is given.")
def stats(manifest: Path, results: Path, output: Path | None, as_json: bool) -> None:
    """Report on a marked class.

    It writes stats.html and stats.json, about scores, parts, mistakes and versions. RESULTS_DIR is
    where `grade` saved.

    \b
    Example:
      pgmquiz stats hw1 results
    """
    from pgmquiz.classroom.report import results_file
    from pgmquiz.generator.files import locked, refresh_files

    found, folder = pgmquiz.stats(manifest, results), output or results_file(results).parent
    if output or not as_json:
        with locked(folder):
            refresh_files(folder, {"stats.json": found.to_json(), "stats.html": found.to_html()})
    click.echo(
        found.to_json() if as_json else f"Wrote {folder / 'stats.html'} and stats.json.\n", nl=False
    )
