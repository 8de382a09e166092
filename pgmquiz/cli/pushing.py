"""The commands that send a quiz to an LMS."""

from pathlib import Path
from typing import Any

import click

import pgmquiz
from pgmquiz.cli import options
from pgmquiz.cli.terminal import Commands, notice, printable


@click.group(cls=Commands)
def push() -> None:
    """Send a quiz to a learning management system.

    \b
    Example:
      pgmquiz push canvas hw1 --url https://canvas.example.edu --course 12 --dry-run
    """


@push.command()
@options.manifest
@click.option("--url", required=True, help="The site, like https://canvas.example.edu.")
@click.option(
    "--course",
    required=True,
    metavar="ID",
    type=click.IntRange(min=1),
    help="The number after /courses/ in the course's address.",
)
@click.option("--new-quizzes", is_flag=True, help="Use New Quizzes: one quiz for each version.")
@click.option(
    "--versions", metavar="N", type=int, help="With --new-quizzes, send only the first N."
)
@click.option(
    "--hints", is_flag=True, help="Make a generated set a practice quiz, with all its hints."
)
@click.option("--dry-run", is_flag=True, help="Say what would be made, and send nothing.")
def canvas(manifest: Path, url: str, course: int, **choices: Any) -> None:
    """Make an unpublished quiz in a Canvas course.

    Put your access token in the environment variable CANVAS_TOKEN. MANIFEST_OR_DIR is a folder from
    `build`, or a JSON file from `generate`.

    If it stops part of the way, run it again: nothing is made twice.

    \b
    Example:
      pgmquiz push canvas hw1 --url https://canvas.example.edu --course 12 --dry-run
    """
    from pgmquiz.generator.phrases import counted

    pushed = pgmquiz.push_canvas(
        manifest, url, course, notify=notice, progress=options.progress, **choices
    )
    quizzes = counted(len(pushed.titles), "unpublished quiz", "unpublished quizzes")
    content = f"{counted(pushed.questions, 'question')} and {counted(pushed.figures, 'figure')}"
    verb = "has" if pushed.links else "would get"
    click.echo(f"Course {course} {verb} {quizzes}, with {content}:")
    for title, link in zip(pushed.titles, pushed.links or [""] * len(pushed.titles), strict=True):
        click.echo(printable(f"  {title}  {link}".rstrip()))
