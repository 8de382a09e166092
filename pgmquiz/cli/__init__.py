"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import click

from pgmquiz import __version__
from pgmquiz.cli.auditing import audit
from pgmquiz.cli.authoring import new_family, templates
from pgmquiz.cli.building import build, check_answers, init
from pgmquiz.cli.documents import export, generate, list_families
from pgmquiz.cli.marking import check
from pgmquiz.cli.pushing import push
from pgmquiz.cli.results import grade, regrade, stats
from pgmquiz.cli.serving import serve
from pgmquiz.cli.solving import solve
from pgmquiz.cli.terminal import Commands

_COMMANDS = [
    *(list_families, generate, export, solve, check, audit),
    *(init, build, check_answers, grade, regrade, stats, push, serve),
    *(templates, new_family),
]


@click.group(cls=Commands, commands=_COMMANDS)
@click.version_option(__version__, prog_name="pgmquiz")
def main() -> None:
    """Generate and mark exercises on probabilistic graphical models.

    To make a sheet, use list and generate. To run a class, use init, build and grade. Each command
    has its own --help.

    \b
    Example:
      pgmquiz generate explaining-away --solutions
    """
