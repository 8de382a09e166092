"""Attempts at a variant: seed, draw, pose, and reject what will not do."""

import json
from collections.abc import Hashable, Iterator
from functools import partial
from hashlib import blake2b
from typing import Any, NamedTuple

from pgmquiz.bank import modes
from pgmquiz.bank.family import Family, Problem, Rejected
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level, Mode

MAX_ATTEMPTS = 1_000
# These modes print their results, so they keep to one problem in this many, which no other uses.
_EXAMPLE_MODES = ("worked", "explain")
_EXAMPLE_SHARE = 8


class Draw(NamedTuple):
    scene: Any
    problem: Problem
    task: modes.Task | None = None


def stream(secret: str, slot: str, attempt: int, assignment: str = "", student: str = "") -> Rng:
    """A random stream that depends on these values alone, and on no other draw."""
    message = json.dumps([secret, assignment, student, slot, attempt]).encode()
    return Rng(int.from_bytes(blake2b(message, digest_size=16).digest()))


def accepted_draws(
    family: Family[Any],
    level: Level,
    mode: Mode,
    secret: str,
    slot: str,
    outcomes: list[str | None] | None = None,
) -> Iterator[Draw]:
    """The draws for one slot. Each attempt adds to `outcomes` why it was rejected, or None."""
    outcomes = [] if outcomes is None else outcomes
    for number in range(MAX_ATTEMPTS * (_EXAMPLE_SHARE if mode in _EXAMPLE_MODES else 1)):
        try:
            draw = _attempt(family, level, mode, stream(secret, f"{slot}/{level}/{mode}", number))
        except Rejected as why:
            outcomes.append(str(why))
            continue
        outcomes.append(None)
        if draw:
            yield draw


def _attempt(family: Family[Any], level: Level, mode: Mode, rng: Rng) -> Draw | None:
    """None for a good problem that is kept for the other modes."""
    scene = family.draw(rng, level)
    problem = family.pose(scene)
    for aim in problem.missed_aims():
        raise Rejected(aim)
    if _is_example(problem) != (mode in _EXAMPLE_MODES):
        return None
    if family.walk is None or mode in ("bare", "worked"):
        return Draw(scene, problem)
    walk = partial(family.walk, scene, problem)
    if mode == "explain":
        return Draw(scene, problem, modes.explain(walk, rng))
    return Draw(scene, problem, modes.find_error(walk, problem, rng, level))


def _is_example(problem: Problem) -> bool:
    digest = blake2b(_spelled_out(problem.identity).encode(), digest_size=1).digest()
    return digest[0] % _EXAMPLE_SHARE == 0


def _spelled_out(identity: Hashable) -> str:
    """The same text under every hash seed."""
    if isinstance(identity, tuple):
        return f"({','.join(map(_spelled_out, identity))})"
    if isinstance(identity, frozenset):
        return f"{{{','.join(sorted(map(_spelled_out, identity)))}}}"
    return str(identity)
