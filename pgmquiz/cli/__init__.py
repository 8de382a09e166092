"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import click

from pgmquiz import __version__
from pgmquiz.cli.auditing import audit
from pgmquiz.cli.documents import export, generate, list_families
from pgmquiz.cli.marking import check, grade
from pgmquiz.cli.solving import solve
from pgmquiz.cli.terminal import Commands


@click.group(cls=Commands, commands=[list_families, generate, export, solve, check, grade, audit])
@click.version_option(__version__, prog_name="pgmquiz")
def main() -> None:
    """Generate and mark exercises on probabilistic graphical models.

    \b
    Example:
      pgmquiz generate explaining-away --solutions
    """
