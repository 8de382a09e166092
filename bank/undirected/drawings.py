"""Random undirected graphs, each with the positions at which a lecturer would draw it.

The nodes stand in columns, centred on one line, and only near neighbours are joined. So every edge
is short and straight, and two edges cross only inside a clique of four.
"""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import combinations, pairwise, product
from math import dist
from typing import NamedTuple

from pgmquiz.bank.family import require
from pgmquiz.bank.figures import Positions
from pgmquiz.bank.graphs import positions
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.graphs.directed import Edge, Nodes, reachable
from pgmquiz.solver.graphs.undirected import UndirectedGraph

_Point = tuple[float, float]
_Pair = tuple[int, int]

TRIANGLE = ((0.0, 0.87), (0.5, 0.0), (1.0, 0.87))
SQUARE = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))

_LONGEST_EDGE = 1.45  # the diagonal of a square is just within it


class Drawing(NamedTuple):
    graph: UndirectedGraph
    at: Positions
    spare: tuple[Edge, ...]  # edges that could be added with no crossing


class _Board(NamedTuple):
    points: tuple[_Point, ...]
    near: tuple[_Pair, ...]
    crossings: tuple[tuple[_Pair, _Pair], ...]  # the two diagonals of each square


def random_drawing(rng: Rng, nodes: Nodes, edges: int, four_clique: bool = False) -> Drawing:
    """A connected graph with this many edges, and with one clique of four nodes or none."""
    board = rng.pick(_boards(len(nodes), edges, four_clique))
    crossings = rng.shuffled(board.crossings)
    corners = sorted(sum(crossings.pop(), ())) if four_clique else []
    fixed = set(combinations(corners, 2))
    barred = {rng.pick(diagonals) for diagonals in crossings}
    allowed = [pair for pair in board.near if pair not in barred]
    kept = list(allowed)
    for pair in rng.shuffled([own for own in allowed if own not in fixed]):
        rest = [own for own in kept if own != pair]
        if len(rest) >= edges and _is_connected(rest, len(nodes)):
            kept = rest
    require(len(kept) == edges, "the graph must have the right number of edges")
    return Drawing(
        UndirectedGraph([(nodes[i], nodes[j]) for i, j in kept], nodes),
        dict(zip(nodes, board.points, strict=True)),
        tuple((nodes[i], nodes[j]) for i, j in allowed if (i, j) not in kept),
    )


def places(graph: UndirectedGraph, sets: Iterable[Iterable[str]]) -> Hashable:
    return tuple(positions(graph, own) for own in sets)


@cache
def _boards(size: int, edges: int, four_clique: bool) -> list[_Board]:
    """The boards with an edge to spare. Three nodes in a column never face a single one."""
    columns = (
        heights
        for width in (3, 4)
        for heights in product((1, 2, 3), repeat=width)
        if sum(heights) == size and all(abs(a - b) < 2 for a, b in pairwise(heights))
    )
    return [
        board
        for board in map(_board, columns)
        if len(board.near) - len(board.crossings) + four_clique > edges
        and len(board.crossings) >= four_clique
    ]


def _board(heights: tuple[int, ...]) -> _Board:
    points: list[_Point] = []
    x = 0.0
    for before, height in pairwise((heights[0], *heights)):
        # Equal columns make squares, and unequal ones make equilateral triangles.
        x += 1 if height == before else 0.87
        points += [(round(x - 1, 2), row - (height - 1) / 2) for row in range(height)]
    lengths = {(i, j): dist(points[i], points[j]) for i, j in combinations(range(len(points)), 2)}
    near = tuple(pair for pair, length in lengths.items() if length < _LONGEST_EDGE)
    # A square's falling diagonal (i, j) crosses the rising one from below i to above j.
    falling = [(i, j) for i, j in near if lengths[i, j] > 1.1 and points[i][1] < points[j][1]]
    return _Board(tuple(points), near, tuple(((i, j), (i + 1, j - 1)) for i, j in falling))


def _is_connected(pairs: Iterable[_Pair], size: int) -> bool:
    joined: dict[str, list[str]] = {str(node): [] for node in range(size)}
    for one, other in pairs:
        joined[str(one)].append(str(other))
        joined[str(other)].append(str(one))
    return len(reachable(joined, ["0"])) == size
