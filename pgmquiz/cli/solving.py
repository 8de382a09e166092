"""The command that answers questions about a user's own model."""

import json

import click

import pgmquiz
from pgmquiz.cli import options
from pgmquiz.cli.terminal import printable, warn


@click.command()
@click.argument("model", type=options.NAME_OR_PATH)
@click.argument("query")
@click.option("--steps", is_flag=True, help="Show the working, as Markdown.")
@click.option(
    "--order",
    help="The elimination order for the steps: min-degree, min-fill, or nodes such as A,B,C.",
)
@options.encoding
@options.customs
@options.as_json
def solve(
    model: str, query: str, steps: bool, order: str | None, encoding: str | None, as_json: bool
) -> None:
    """Answer a question about a model, exactly.

    MODEL is a .toml, .bif, .uai or .txt file, or edges such as "A->C, B->C" or "A--B, B--C".

    \b
    QUERY is one of:
      P(A=1 | B=0, C=1)   P(A | B=0)   Z   MAP(A, B | C=1)   tables
      A _|_ B, D | C      independent(A; B | C)   I(A; B | C)
      blanket(C)   separators(A; B)   cost(A, B, C)   parameters   order
      factorization   cliques   all cliques   moral graph   factor graph

    \b
    Example:
      pgmquiz solve "A->C, B->C, C->D" "A _|_ B | D" --steps
    """
    from pgmquiz import answers

    if order is not None and not steps:
        raise click.UsageError("--order changes only the working, so add --steps")
    loaded = pgmquiz.load_model(model, encoding=encoding)
    heuristic = order in (None, "min-degree", "min-fill")
    chosen = order if heuristic else [node.strip() for node in str(order).split(",")]
    answer = pgmquiz.solve(loaded, query, order=chosen)
    working = {"steps": pgmquiz.steps(answer)} if steps else {}
    warn(*(f"Notice: {own}" for own in loaded.notices))
    if as_json:
        click.echo(json.dumps(answers.as_json(answer) | working, indent=2))
    else:
        text = "\n\n".join([*working.values(), answers.as_text(answer)])
        click.echo("\n".join(map(printable, text.split("\n"))))
