"""One attempt at a variant: seed, draw, pose, and reject what will not do."""

import json
from collections.abc import Hashable
from functools import partial
from hashlib import blake2b
from typing import Any, NamedTuple

from pgmquiz.bank import modes
from pgmquiz.bank.family import Family, Problem, Rejected
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level, Mode

# These modes print their results, so they keep to one problem in this many, which no other uses.
EXAMPLE_MODES = ("worked", "explain")
EXAMPLE_SHARE = 8


class OtherPool(Rejected):
    """A good problem, but one that is kept for the other modes."""


class Draw(NamedTuple):
    scene: Any
    problem: Problem
    task: modes.Task | None = None


def stream(secret: str, slot: str, attempt: int, assignment: str = "", student: str = "") -> Rng:
    """A random stream that depends on these values alone, and on no other draw."""
    message = json.dumps([secret, assignment, student, slot, attempt]).encode()
    return Rng(int.from_bytes(blake2b(message, digest_size=16).digest()))


def attempt(family: Family[Any], level: Level, mode: Mode, rng: Rng) -> Draw:
    """Raises Rejected, whose message is the reason."""
    scene = family.draw(rng, level)
    problem = family.pose(scene)
    for aim in problem.missed_aims():
        raise Rejected(aim)
    if _is_example(problem) != (mode in EXAMPLE_MODES):
        raise OtherPool
    if family.walk is None or mode in ("bare", "worked"):
        return Draw(scene, problem)
    walk = partial(family.walk, scene, problem)
    if mode == "explain":
        return Draw(scene, problem, modes.explain(walk, rng))
    return Draw(scene, problem, modes.find_error(walk, problem, rng, level))


def _is_example(problem: Problem) -> bool:
    digest = blake2b(_spelled_out(problem.identity).encode(), digest_size=1).digest()
    return digest[0] % EXAMPLE_SHARE == 0


def _spelled_out(identity: Hashable) -> str:
    """The same text under every hash seed."""
    if isinstance(identity, tuple):
        return f"({','.join(map(_spelled_out, identity))})"
    if isinstance(identity, frozenset):
        return f"{{{','.join(sorted(map(_spelled_out, identity)))}}}"
    return str(identity)
