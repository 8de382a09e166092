"""A figure in words, for readers who cannot see it."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from pgmquiz.generator.escaping import markdown_text, plain_symbol
from pgmquiz.generator.jinja import OVERRIDES, Overrides
from pgmquiz.generator.prose import show
from pgmquiz.grader.figures import Figure, GraphFigure


def description(figure: Figure) -> str:
    return _described(figure, OVERRIDES.get())


@lru_cache(maxsize=1024)
def _described(figure: Figure, _: Overrides) -> str:
    facts = _named(figure) if isinstance(figure, GraphFigure) else {}
    return markdown_text(show("figure", figure=figure, **facts))


def _named(figure: GraphFigure) -> dict[str, Any]:
    """The nodes of each shape or state, and the edges, as running text names them."""
    name = {
        own.name: "…" if own.shape == "dots" else plain_symbol(own.name) for own in figure.nodes
    }
    nodes = defaultdict(list)
    for own in figure.nodes:
        states = {"real": own.shape != "dots", "observed": own.observed, "marked": own.marked}
        for group in (own.shape, *filter(states.get, states)):
            nodes[group].append(name[own.name])
    link = " → " if figure.directed else " – "
    edges = [name[own.tail] + link + name[own.head] for own in figure.edges]
    marked = [text for text, own in zip(edges, figure.edges, strict=True) if own.marked]
    return {"nodes": nodes, "edges": edges, "marked_edges": marked}
