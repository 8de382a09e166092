"""A graph as Mermaid, which GitHub draws and a terminal shows as a list of edges."""

import re

from pgmquiz.grader.figures import GraphFigure


def mermaid(figure: GraphFigure) -> str:
    ids = {
        node.name: node.name if re.fullmatch(r"[A-Z][0-9]*|[a-z][0-9]+|y", node.name) else f"v_{n}"
        for n, node in enumerate(figure.nodes, start=1)
    }
    links = {False: "-->", True: "==>"} if figure.directed else {False: "---", True: "==="}
    lines = ["; ".join(f"{ids[node.name]}(({_label(node.name)}))" for node in figure.nodes)]
    if figure.edges:
        edges = (f"{ids[e.tail]} {links[e.marked]} {ids[e.head]}" for e in figure.edges)
        lines.append("; ".join(edges))
    if observed := [ids[node.name] for node in figure.nodes if node.observed]:
        lines += ["classDef observed fill:#bbb,color:#000", f"class {','.join(observed)} observed"]
    return "\n  ".join([f"graph {'TD' if figure.directed else 'LR'}", *lines])


def _label(name: str) -> str:
    if name.isalnum():
        return name
    return '"' + re.sub(r"[^\w ]", lambda sign: f"#{ord(sign[0])};", name) + '"'
