"""The commands that set an assignment, and the one with which a student checks an answer file."""

from pathlib import Path
from shlex import quote
from typing import Any

import click

import pgmquiz
from pgmquiz.cli import options
from pgmquiz.cli.terminal import NEEDS_ATTENTION, columns, notice, printable, warn


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=options.PATH)
def init(folder: Path) -> None:
    """Write a working assignment and a sample roster.

    They are hw1.toml and roster.csv, in DIR or else here.

    \b
    Example:
      pgmquiz init
    """
    from pgmquiz.classroom.starter import write_starter

    assignment, roster = (quote(str(path)) for path in write_starter(folder))
    click.echo(f"Wrote {assignment} and {roster}. Edit them, then run:")
    click.echo(f"  pgmquiz build {assignment} --roster {roster} -o {quote(str(folder / 'hw1'))}")


@click.command()
@click.argument("assignment", type=options.PATH)
@click.option(
    "--roster", metavar="FILE", type=options.PATH, help="The students, in a CSV, TSV or xlsx file."
)
@click.option(
    "--versions", metavar="N", type=int, help="Make versions A, B, ... in place of a roster."
)
@click.option("-o", "--output", metavar="DIR", required=True, type=options.PATH, help="Build here.")
@click.option(
    "--format",
    metavar="FORMAT",
    help="The sheets' format: md, pdf, tex or html.  [default: as last time, or md]",
)
@click.option(
    "--allow-changes",
    is_flag=True,
    help="Go on although issued problems have changed. Their old variants are kept.",
)
@click.option(
    "--reissue",
    metavar="STUDENT=PROBLEM",
    multiple=True,
    callback=options.pairs,
    help="Give one student a new variant of one problem.",
)
@options.columns
@options.encoding
@options.workers
def build(assignment: Path, output: Path, **settings: Any) -> None:
    """Draw an assignment for each student. Run it again to add newcomers.

    ASSIGNMENT is a TOML file, such as `pgmquiz init` writes.

    Hand out only DIR/students/. DIR/manifest.json and DIR/key/ hold the solutions.

    \b
    Examples:
      pgmquiz build hw1.toml --roster roster.csv -o hw1
      pgmquiz build hw1.toml --versions 2 --format pdf -o paper
    """
    built = pgmquiz.build(assignment, output, **settings, progress=options.progress)
    warn(*built.notices)
    for warning in built.warnings:
        notice(warning)
    who = "Versions" if built.are_versions else "Students"
    click.echo(f"{who}: {built.students}. Problems: {built.problems}. New variants: {built.drawn}.")
    click.echo(f"Hand out the folders in {output / 'students'}, and keep the rest private.")
    if built.to_print:
        click.echo(f"Or print {built.to_print} on both sides: each sheet starts on new paper.")


@click.command("check-answers")
@click.argument("file", type=options.PATH)
@click.option(
    "--form",
    metavar="FILE",
    type=options.PATH,
    help="The form.json that came with the sheet.  [default: the one beside FILE]",
)
@options.encoding
def check_answers(file: Path, form: Path | None, encoding: str | None) -> None:
    """Show how each answer in an answer file will be read. It cannot tell which are right.

    The exit status is 3 if anything is invalid.

    \b
    Example:
      pgmquiz check-answers hw1/students/001/001-answers.txt
    """
    from pgmquiz.grader import answer_files
    from pgmquiz.grader.manifest import decode, read_json
    from pgmquiz.solver.text import read_text

    text, form = read_text(file, encoding)[0], form or file.with_name(answer_files.FORM_FILE)
    if not answer_files.is_answer_file(text):
        raise click.ClickException(
            printable(
                f"{file} has no line like [Problem 1: ...]; fill in the answer file, as plain text"
            )
        )
    blank = decode(form, read_json(form), answer_files.Form)
    findings = list(answer_files.check_answers(answer_files.read_answers(text), blank))
    click.echo(columns([list(map(printable, finding)) for finding in findings]))
    states = [finding.state for finding in findings]
    click.echo(f"Invalid: {states.count('invalid')}. Blank: {states.count('blank')}.")
    if "invalid" in states:
        raise SystemExit(NEEDS_ATTENTION)
