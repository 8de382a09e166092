"""Wrong ways to read a directed graph, each giving its own verdict on the listed paths."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.independence import (
    ANY_PATH_CONNECTS,
    FIRST_BLOCKED_PATH,
    FOLLOW_ARROWS_ONLY,
    IGNORE_DESCENDANTS,
    NO_ARROW_INDEPENDENT,
    OBSERVED_COLLIDER_BLOCKS,
    UNOBSERVED_COLLIDER_OPEN,
)
from pgmquiz.solver.graphs.separation import Junction, Path, Separation


def _all_blocked(blocks: Callable[[Junction], bool], paths: Iterable[Path]) -> bool:
    return all(any(map(blocks, path.junctions)) for path in paths)


def is_directed(path: Path) -> bool:
    return all(junction.shape == "chain" for junction in path.junctions)


# Whether a junction blocks its path, under each wrong rule.
MISREAD_JUNCTIONS: Mapping[NamedMistake, Callable[[Junction], bool]] = {
    IGNORE_DESCENDANTS: lambda j: j.observed != (j.shape == "collider"),
    OBSERVED_COLLIDER_BLOCKS: lambda j: j.observed or j.blocks,
    UNOBSERVED_COLLIDER_OPEN: lambda j: j.observed and j.blocks,
}

# The subtlest first: a verdict is put down to the first misreading that reverses it.
_VERDICTS: Mapping[NamedMistake, Callable[[tuple[Path, ...]], bool]] = {
    **{mistake: partial(_all_blocked, blocks) for mistake, blocks in MISREAD_JUNCTIONS.items()},
    FIRST_BLOCKED_PATH: lambda paths: not paths or any(not p.is_open for p in paths),
    FOLLOW_ARROWS_ONLY: lambda paths: not any(p.is_open and is_directed(p) for p in paths),
    NO_ARROW_INDEPENDENT: lambda paths: all(path.junctions for path in paths),
    ANY_PATH_CONNECTS: lambda paths: not paths,
}

BY_SUBTLETY = tuple(_VERDICTS)


def trap(separation: Separation) -> NamedMistake | None:
    """The misreading that this question catches, if any."""
    if not separation.directed:
        is_mixed = 0 < len(separation.open_paths) < len(separation.paths)
        return FIRST_BLOCKED_PATH if is_mixed else None
    right = separation.value
    return next((m for m, verdict in _VERDICTS.items() if verdict(separation.paths) != right), None)
