"""Places for the nodes of a small undirected graph, with no node on or near an edge.

Springs that start at random now and then settle in a tangle. These start from several
windings of a ring, and the best is kept. If even that is cramped, the ring itself is used.
"""

from cmath import phase, rect
from itertools import combinations
from math import tau

import numpy as np
from numpy.typing import NDArray

_Edges = tuple[tuple[int, int], ...]
_Points = NDArray[np.complex128]

# In the units of a figure's grid.
_EDGE, _NODE_GAP, _EDGE_GAP = 0.8, 0.7, 0.35
_WINDINGS = (0.9, 1.37, 1.73, 2.19, 2.71, 3.31, 3.89, 4.57)
_STEPS, _MAX_STRETCH = 40, 1.5


def spread_out(size: int, edges: _Edges) -> tuple[tuple[float, float], ...]:
    order: list[int] = []
    for node in range(size):
        if node not in order:
            _depth_first(node, edges, order)
    if size == 1:
        return ((0, 0),)
    angles = np.array([tau * order.index(node) / size for node in range(size)])
    ring = np.exp(1j * angles)
    relaxed = _relaxed(np.exp(1j * np.outer(_WINDINGS, angles)), edges)
    points = relaxed if _room_needed(relaxed, edges) <= _MAX_STRETCH else ring
    points = points * _room_needed(points, edges)
    points *= rect(1, -phase((points**2).sum()) / 2)  # the long axis runs across the page
    points -= complex(points.real.min(), points.imag.min())
    return tuple((round(point.real, 2), round(point.imag, 2)) for point in points.tolist())


def _depth_first(node: int, edges: _Edges, seen: list[int]) -> None:
    seen.append(node)
    for other in (sum(edge) - node for edge in edges if node in edge):
        if other not in seen:
            _depth_first(other, edges, seen)


def _relaxed(points: _Points, edges: _Edges) -> _Points:
    """Stress majorisation brings distances on the page close to the graph's. A row is a start."""
    itself = np.eye(size := points.shape[1])
    steps = size * (1 - itself)
    for one, other in edges:
        steps[one, other] = steps[other, one] = 1
    for via in range(size):
        steps = np.minimum(steps, steps[:, [via]] + steps[[via], :])
    steps[steps == size] = 2  # so that separate pieces stay near each other
    weights = (1 - itself) / (steps + itself) ** 2
    solve, pulls = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1), weights * steps * _EDGE
    for _ in range(_STEPS):
        gaps = points[:, :, None] - points[:, None, :]
        points = (pulls * gaps / (abs(gaps) + 1e-9)).sum(2) @ solve
    stress = (weights * (abs(gaps) - steps * _EDGE) ** 2).sum((1, 2))
    # Rounded, so that the last digits of a machine's arithmetic cannot choose between two.
    best: _Points = points[stress.round(2).argmin()]
    return best


def _room_needed(points: _Points, edges: _Edges) -> float:
    """The scale, at least 1, at which every node is clear of other nodes and of their edges."""
    at = points.tolist()
    scales = [1, _NODE_GAP / min(abs(one - other) for one, other in combinations(at, 2))]
    for one, other in edges:
        span = at[other] - at[one]
        along = [(p - at[one]) / span for i, p in enumerate(at) if i not in (one, other)]
        beside = [abs(own.imag * span) for own in along if 0 < own.real < 1]
        scales += [_EDGE_GAP / max(gap, 1e-9) for gap in beside]
    return float(max(scales))
