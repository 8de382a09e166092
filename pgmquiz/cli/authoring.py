"""The commands that give an instructor files to start from."""

from pathlib import Path
from shlex import quote

import click

from pgmquiz.cli import options


@click.command("new-family")
@click.argument("name", type=options.PATH)
def new_family(name: Path) -> None:
    """Start a problem family of your own.

    It writes a small working one to edit: NAME.py, and its wording in NAME.md.j2.

    \b
    Example:
      pgmquiz new-family families/two-witnesses
    """
    from pgmquiz.generator.own.scaffolds import write_family

    code, wording = (quote(str(path)) for path in write_family(name))
    click.echo(f"Wrote {code} and {wording}. Edit them, then run:")
    click.echo(f"  pgmquiz generate {code} --solutions\n  pgmquiz audit {code}")


@click.command()
@click.argument("names", metavar="[FAMILY_OR_TEMPLATE]...", nargs=-1)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=options.PATH,
    default="templates",
    show_default=True,
    help="Copy them here.",
)
def templates(names: tuple[str, ...], output: Path) -> None:
    """Copy wording or page layouts, to edit them.

    Use the copies by giving their folder to --templates. With no name, it lists the templates.

    \b
    Example:
      pgmquiz templates posterior layouts/sheet.typ -o templates
    """
    from pgmquiz.generator.jinja import built_in_names
    from pgmquiz.generator.own.scaffolds import copy_templates

    if names:
        click.echo("\n".join(f"Wrote {path}" for path in copy_templates(names, output)))
    else:
        click.echo("\n".join(name.removesuffix(".j2") for name in built_in_names()))
