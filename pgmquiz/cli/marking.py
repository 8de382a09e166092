"""The command that marks one answer."""

from typing import Any

import click

import pgmquiz
from pgmquiz.cli import options
from pgmquiz.cli.terminal import printable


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
    "--option",
    "options",
    multiple=True,
    help="For a choice: the text of A. Repeat it for B, and so on.",
)
@click.option(
    "--also", metavar="TEXT", multiple=True, help="Another right answer. May be repeated."
)
@click.option(
    "--nodes", metavar="A,B,...", help="The graph's nodes. Any other name is then invalid."
)
@click.option("--probability", is_flag=True, help="A number outside 0 to 1 is invalid.")
@options.as_json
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
