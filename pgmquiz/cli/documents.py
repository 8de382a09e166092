"""The commands that list families and make documents."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pgmquiz
from pgmquiz.bank.catalogue import LEVELS, MODES, families
from pgmquiz.cli import options
from pgmquiz.cli.terminal import columns, notice

if TYPE_CHECKING:
    from pgmquiz.grader.exercise import Level, Mode


@click.command("list")
@options.as_json
def list_families(as_json: bool) -> None:
    """List the problem families and their topics.

    \b
    Example:
      pgmquiz list --json
    """
    if as_json:
        fields = ("id", "topic", "title", "levels")
        listed = [{field: getattr(entry, field) for field in fields} for entry in families()]
        click.echo(json.dumps(listed, indent=2))
    else:
        rows = [[entry.id, entry.topic, entry.title] for entry in families()]
        click.echo(columns([["FAMILY", "TOPIC", "TITLE"], *rows]))


def _document_options(command: Callable[..., None]) -> Callable[..., None]:
    declared = [
        click.option("--hints", is_flag=True, help="Add four hints; the last gives the answers."),
        click.option("--solutions", is_flag=True, help="Add the full solutions."),
        click.option(
            "--format",
            metavar="FORMAT",
            help="md, tex, pdf, html or json; for an LMS, moodle, canvas, canvas-json, qti21 or "
            "blackboard; or gradescope or prairielearn. By default the suffix of PATH, or else md. "
            "json is the manifest, and always holds the keys.",
        ),
        click.option("--course", metavar="NAME", help="Print this above the title."),
        click.option("--paper", metavar="SIZE", help="a4 or letter.  [default: a4]"),
        click.option(
            "--space", metavar="CM", type=float, help="Leave room to work after each part."
        ),
        click.option(
            "-o",
            "--output",
            metavar="PATH",
            type=options.PATH,
            help="Write here, not to standard output.",
        ),
    ]
    for option in reversed(declared):
        command = option(command)
    return command


def _deliver(
    make: Callable[[], pgmquiz.Manifest], format: str | None, output: Path | None, **shown: Any
) -> pgmquiz.Manifest:
    from pgmquiz.generator.export import choose_format

    target = None if output == Path("-") else output
    format = choose_format(format, target)  # before the work, so that a typo costs no time
    manifest = make()
    if target is None:
        click.echo(pgmquiz.render(manifest, format, notify=notice, **shown), nl=False)
    else:
        pgmquiz.export(manifest, target, format, notify=notice, **shown)
    return manifest


@click.command()
@click.argument(
    "names", metavar="FAMILY_OR_TOPIC...", type=options.NAME_OR_PATH, nargs=-1, required=True
)
@click.option("-n", "count", metavar="N", default=1, help="Variants of each family.  [default: 1]")
@click.option("--seed", metavar="S", help="Any text. The same seed gives the same problems.")
@click.option(
    "--level",
    type=click.Choice(LEVELS, case_sensitive=False),
    default="medium",
    show_default=True,
    help="How hard.",
)
@click.option(
    "--mode",
    type=click.Choice(MODES, case_sensitive=False),
    default="bare",
    help="How much support: a worked example, steps to explain, an error to find, or none.  "
    "[default: bare]",
)
@click.option("--mixed", is_flag=True, help="Shuffle the problems and hide their families' names.")
@options.model
@options.customs
@click.option("--title", help="The heading of the document.")
@_document_options
def generate(
    names: tuple[str, ...],
    count: int,
    seed: str | None,
    level: Level,
    mode: Mode,
    mixed: bool,
    model: str | None,
    title: str | None,
    **document: Any,
) -> None:
    """Make a sheet of random problems.

    A family is one kind of problem, and a topic is a group of families; `pgmquiz list` names both.
    "all" stands for every family, and a Python file for one of your own.

    \b
    Examples:
      pgmquiz generate naive-bayes -n 2 --seed 7 --solutions -o key.pdf
      pgmquiz generate posterior d-separation -o set.json
    """
    manifest = _deliver(
        lambda: pgmquiz.generate(
            names,
            count,
            seed=seed,
            level=level,
            title=title,
            mode=mode,
            mixed=mixed,
            model=model,
            notify=notice,
        ),
        **document,
    )
    if seed is None:
        click.echo(f"Drawn with --seed {manifest.seed}", err=True)


@click.command()
@options.manifest
@click.option(
    "--student", metavar="ID", help="Write only this student's problems, or this version."
)
@options.templates
@_document_options
def export(manifest: Path, student: str | None, **document: Any) -> None:
    """Write saved problems in another format.

    MANIFEST_OR_DIR is a JSON file from `generate`, or a folder from `build`.

    \b
    Examples:
      pgmquiz export set.json -o sheet.pdf
      pgmquiz export hw1 --format moodle -o hw1.xml
    """
    output = document["output"]
    if output and output.resolve() in (manifest.resolve(), (manifest / "manifest.json").resolve()):
        raise click.ClickException(f"{output} is the manifest itself; choose another name")
    if student is None:
        _deliver(lambda: pgmquiz.load(manifest), **document)
    else:
        from pgmquiz.classroom.handouts import sheet_of

        _deliver(lambda: sheet_of(manifest, student), **document)
