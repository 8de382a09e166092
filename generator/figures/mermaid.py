"""A graph as Mermaid, which GitHub draws and a terminal shows as a list of edges."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pgmquiz.generator.escaping import plain_symbol
from pgmquiz.grader.figures import GraphFigure, Node, Plate


def mermaid(figure: GraphFigure) -> str:
    ids = {
        node.name: node.name if re.fullmatch(r"[A-Z][0-9]*|[a-z][0-9]+|y", node.name) else f"v_{n}"
        for n, node in enumerate(figure.nodes, start=1)
    }
    links = {False: "-->", True: "==>"} if figure.directed else {False: "---", True: "==="}
    lines = ["; ".join(ids[node.name] + _outline(node) for node in figure.nodes)]
    lines += _subgraphs(figure.plates, ids, "plate")
    if figure.edges:
        edges = (f"{ids[e.tail]} {links[e.marked]} {ids[e.head]}" for e in figure.edges)
        lines.append("; ".join(edges))
    classes = {
        "observed fill:#bbb,color:#000": [n for n in figure.nodes if n.observed],
        "marked stroke-width:4px": [n for n in figure.nodes if n.marked],
        "plain fill:none,stroke:none": [n for n in figure.nodes if n.shape in ("plain", "dots")],
    }
    for style, members in classes.items():
        if members:
            listed = ",".join(ids[node.name] for node in members)
            lines += [f"classDef {style}", f"class {listed} {style.split()[0]}"]
    return "\n  ".join([f"graph {'TD' if figure.directed else 'LR'}", *lines])


def _subgraphs(plates: Sequence[Plate], ids: Mapping[str, str], prefix: str) -> Iterator[str]:
    for number, plate in enumerate(plates):
        if not any({*plate.nodes} < {*other.nodes} for other in plates):
            inner = [other for other in plates if {*other.nodes} < {*plate.nodes}]
            yield f"subgraph {prefix}_{number} [{_label(plate.label)}]"
            yield from _subgraphs(inner, ids, f"{prefix}_{number}")
            yield "; ".join(ids[n] for n in plate.nodes if not any(n in p.nodes for p in inner))
            yield "end"


def _outline(node: Node) -> str:
    label = '"…"' if node.shape == "dots" else _label(node.name)
    return f"[{label}]" if node.shape == "square" else f"(({label}))"


def _label(name: str) -> str:
    name = plain_symbol(name)
    if name.isalnum():
        return name
    return '"' + re.sub(r"[^\w ]", lambda sign: f"#{ord(sign[0])};", name) + '"'
