"""The commands that mark answers."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pgmquiz
from pgmquiz.cli.terminal import columns, printable

if TYPE_CHECKING:
    from pgmquiz.grader.results import ExerciseResult

SOME_ROWS_UNUSED = 3


# A response such as -2.5 is not an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("response")
@click.option(
    "--kind",
    metavar="KIND",
    required=True,
    help="number, integer, boolean, choice, multiple_choice, matching, set, set_of_sets, arrows, "
    "ordering, factorization, vector, table, grid or expression.",
)
@click.option(
    "--expected", metavar="TEXT", required=True, help="The key, as a student could type it."
)
@click.option(
    "--tolerance",
    metavar="T",
    help="Absolute (0.0005), relative (1%) or exact. By default a whole key is exact, and any "
    "other allows one unit in its third significant figure.",
)
@click.option(
    "--option", "options", multiple=True, help="For a choice: the text of A, then of B..."
)
@click.option("--also", metavar="TEXT", multiple=True, help="Another right answer.")
@click.option(
    "--nodes", metavar="A,B,...", help="The graph's nodes. Any other name is then invalid."
)
@click.option("--probability", is_flag=True, help="A number outside 0 to 1 is invalid.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def check(response: str, nodes: str | None, as_json: bool, **key: Any) -> None:
    """Mark one answer as correct, incorrect or invalid.

    The exit status is 0 for all three verdicts.

    \b
    Example:
      pgmquiz check 45.5% --kind number --expected 5/11
    """
    from pgmquiz.grader.stored import pretty_json

    names = [name.strip() for name in (nodes or "").split(",") if name.strip()]
    result = pgmquiz.check(response, nodes=names, **key)
    if as_json:
        click.echo(pretty_json(result), nl=False)
        return
    partly = f" (score {result.score:.2g})" if 0 < result.score < 1 else ""
    lines = [
        result.verdict + partly,
        result.read_as and f"Read as {result.read_as}.",
        result.feedback,
    ]
    click.echo("\n".join(map(printable, filter(None, lines))))


@click.command()
@click.argument("manifest", metavar="MANIFEST_OR_DIR", type=click.Path(path_type=Path))
@click.argument("responses", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Save results.json and grades.csv here.",
)
@click.option("--encoding", help="Of RESPONSES, if it is not UTF-8, UTF-16 or Windows-1252.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def grade(
    manifest: Path, responses: Path, output: Path | None, encoding: str | None, as_json: bool
) -> None:
    """Mark a CSV file of responses against a manifest.

    Its columns are exercise, part, response and, if there are several students, student. Rows that
    cannot be marked are listed, the others are marked, and the exit status is then 3.

    \b
    Example:
      pgmquiz grade set.json responses.csv -o results
    """
    if output and responses.resolve() == (output / "grades.csv").resolve():
        raise click.ClickException(f"the grades would overwrite {responses}; choose another folder")
    report = pgmquiz.grade(pgmquiz.load(manifest), responses, encoding=encoding)
    if output:
        report.save(output)
    if as_json:
        click.echo(report.to_json(), nl=False)
    else:
        for result in report.results if output is None else ():
            click.echo(_summary(result))
        saved = f" Saved in {output}." if output else ""
        count = len(report.results)
        click.echo(f"Exercises marked: {count}. Responses read as {report.encoding}.{saved}")
    for row in report.unused:
        click.echo(printable(f"{responses}, line {row.line}: not marked: {row.reason}"), err=True)
    if report.unused:
        raise SystemExit(SOME_ROWS_UNUSED)


def _summary(result: "ExerciseResult") -> str:
    who = f"{printable(result.student)}, " if result.student else ""
    rows = [
        [
            name,
            part.verdict,
            printable(part.read_as or part.response)[:40],
            printable(part.feedback),
        ]
        for name, part in result.parts.items()
    ]
    heading = f"{who}{result.exercise}: {result.earned:g} of {result.possible:g} points"
    return f"{heading}\n{columns(rows, indent='  ')}\n"
