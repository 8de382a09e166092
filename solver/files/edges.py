"""A graph as text: "A -> C <- B, C -> D, E", or the same with -- for undirected edges."""

import re
from itertools import pairwise

from pgmquiz.solver.errors import ModelError
from pgmquiz.solver.files.rows import Place
from pgmquiz.solver.graphs.directed import Dag, Edge
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.models import BINARY, Skeleton

# Word processors turn -- into a dash, and -> into an arrow.
_LINK = re.compile(r"(<[-–—−]+>?|(?<![-–—−])[-–—−]+>|[→⟶←⟵]|--+|[–—−])")
_NAME = re.compile(r"\w[\w.']*")
_SEPARATOR = re.compile(r"[,;]")


def has_link(text: str) -> bool:
    return bool(_LINK.search(text))


def read_edges(text: str) -> Skeleton:
    nodes: dict[str, None] = {}
    arrows: list[Edge] = []
    links: list[Edge] = []
    lines = text.splitlines()
    for number, line in enumerate(lines, start=1):
        for item in filter(None, map(str.strip, _SEPARATOR.split(line.partition("#")[0]))):
            names, signs = _chain(item, Place(f"line {number}" if len(lines) > 1 else ""))
            nodes.update(dict.fromkeys(names))
            for (one, other), sign in zip(pairwise(names), signs, strict=True):
                if sign[0] in "<←⟵":
                    arrows.append((other, one))
                else:
                    (arrows if sign[-1] in ">→⟶" else links).append((one, other))
    if arrows and links:
        raise ModelError(
            f"{'->'.join(arrows[0])} is directed and {'--'.join(links[0])} is not; use one kind"
        )
    graph = UndirectedGraph(links, nodes) if links else Dag.from_edges(arrows, nodes)
    return Skeleton(dict.fromkeys(nodes, BINARY), graph)


def _chain(item: str, place: Place) -> tuple[list[str], list[str]]:
    """The names in "A -> B <- C", and the signs between them."""
    pieces = list(map(str.strip, _LINK.split(item)))
    names, signs = pieces[::2], pieces[1::2]
    if not all(map(_NAME.fullmatch, names)) or any(re.match("<.*>", own) for own in signs):
        table = ", or end the file's name in .tsv if it is a table of data" * ("\t" in item)
        raise place.error(
            f"cannot read '{item[:80]}'; write edges like A->B or A--B, with commas between them "
            f"and no spaces inside a name{table}"
        )
    return names, signs
