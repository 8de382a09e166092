"""The options that several commands share."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import wraps
from pathlib import Path
from typing import Any

import click

import pgmquiz

PATH = click.Path(path_type=Path)
NAME_OR_PATH = click.Path()

_MOST_WORKERS = 61  # on Windows


def pairs(
    _: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[tuple[str, str]]:
    """Values such as id=Email. A problem's id has no = in it, though a student's may."""
    if not all("=" in own for own in given):
        raise click.BadParameter(f"write it as {option.metavar}")
    split = (own.split("=", 1) if option.name == "columns" else own.rsplit("=", 1) for own in given)
    return [(left.strip(), right.strip()) for left, right in split]


def progress(results: Iterable[Any], count: int, label: str) -> Iterator[Any]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(results, count, f"{label:17}", hidden, file=sys.stderr) as shown:
        yield from shown


def templates(command: Callable[..., None]) -> Callable[..., None]:
    """The command runs with them in force, and is not passed them."""

    @click.option(
        "--templates", metavar="DIR", type=PATH, help="Your own wording and page layouts."
    )
    @wraps(command)
    def customised(templates: Path | None, conventions: Path | None = None, **rest: Any) -> None:
        is_plain = templates is None and conventions is None
        with nullcontext() if is_plain else pgmquiz.customised(conventions, templates):
            command(**rest)

    return customised


def customs(command: Callable[..., None]) -> Callable[..., None]:
    help_text = "Your course's notation, terms and precision."
    return click.option("--conventions", metavar="FILE", type=PATH, help=help_text)(
        templates(command)
    )


manifest = click.argument("manifest", metavar="MANIFEST_OR_DIR", type=PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
columns = click.option(
    "--column",
    "columns",
    metavar="ROLE=HEADING",
    multiple=True,
    callback=lambda *given: {role.casefold(): own for role, own in pairs(*given)},
    help='Name a column that is not recognised, as in "id=Student no". May be repeated.',
)
encoding = click.option(
    "--encoding",
    metavar="NAME",
    help="The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252.",
)
workers = click.option(
    "--workers",
    metavar="N",
    type=click.IntRange(1, _MOST_WORKERS),
    default=lambda: min(os.process_cpu_count() or 1, _MOST_WORKERS),
    help="How many processes to use.  [default: one for each core]",
)
model = click.option(
    "--model",
    metavar="FILE",
    type=NAME_OR_PATH,
    help="Your own network, graph, field or data: a TOML, BIF, UAI, CSV or xlsx file, or edges.",
)
