"""From a request to a manifest: seed, draw, reject, confirm, and freeze."""

import json
import secrets
import warnings
from collections.abc import Hashable, Iterable
from fractions import Fraction
from hashlib import blake2b
from typing import Any

from pgmquiz import __version__
from pgmquiz.bank.catalogue import LEVELS, Entry, families, select
from pgmquiz.bank.family import Family, Problem, Rejected
from pgmquiz.bank.rng import Rng
from pgmquiz.generator.errors import GeneratorError, KeyMismatch
from pgmquiz.generator.wording import word
from pgmquiz.grader.errors import unknown
from pgmquiz.grader.exercise import Exercise, Level
from pgmquiz.grader.manifest import FORMAT_VERSION, Manifest

MAX_VARIANTS = 10_000
MAX_ATTEMPTS = 1_000
DEFAULT_TITLE = "Exercises on graphical models"


def generate(
    names: str | Iterable[str],
    n: int = 1,
    *,
    seed: int | str | None = None,
    level: Level = "medium",
    title: str | None = None,
) -> Manifest:
    """Draw `n` different variants of each named family, or of each family in a named topic.

    Without a seed the draw is fresh; the manifest records the seed that repeats it.
    """
    entries = _entries([names] if isinstance(names, str) else list(names))
    if level not in LEVELS:
        raise GeneratorError(unknown("level", str(level), LEVELS))
    if not isinstance(n, int) or not 1 <= n <= MAX_VARIANTS:
        raise GeneratorError(f"the number of variants must be from 1 to {MAX_VARIANTS:,}, not {n}")
    secret = secrets.token_hex(8) if seed is None else str(seed)
    return Manifest(
        format_version=FORMAT_VERSION,
        generator=f"pgmquiz {__version__}",
        title=title or DEFAULT_TITLE,
        seed=secret,
        exercises=tuple(e for entry in entries for e in _variants(entry, level, n, secret)),
    )


def issue(name: str, scene: Any, level: Level = "medium") -> Exercise:
    """Pose a scene that was written by hand. Each aim that it misses is a warning."""
    [entry] = _entries([name])
    problem = entry.load().pose(scene)
    for aim in problem.missed_aims():
        warnings.warn(f"{entry.id}: {aim}", stacklevel=2)
    return _freeze(entry, level, scene, problem)


def stream(secret: str, slot: str, attempt: int, assignment: str = "", student: str = "") -> Rng:
    """A random stream that depends on these values alone, and on no other draw."""
    message = json.dumps([secret, assignment, student, slot, attempt]).encode()
    return Rng(int.from_bytes(blake2b(message, digest_size=16).digest()))


def _entries(names: list[str]) -> list[Entry]:
    if not names:
        raise GeneratorError("name at least one family or topic")
    try:
        return select(names)
    except KeyError as missing:
        known = [entry.id for entry in families()] + [entry.topic for entry in families()]
        raise GeneratorError(unknown("family or topic", str(missing.args[0]), known)) from None


def _variants(entry: Entry, level: Level, count: int, secret: str) -> list[Exercise]:
    family = entry.load()
    issued: set[Hashable] = set()
    accepted = []
    for index in range(count):
        streams = (stream(secret, f"{entry.id}/{level}/{index}", a) for a in range(MAX_ATTEMPTS))
        drawn = _first_new(family, level, streams, issued)
        if drawn is None:
            raise GeneratorError(
                f"{entry.id} at level {level} ran out of different problems after {index:,}; "
                f"ask for at most that many, or use another level"
            )
        accepted.append(drawn)
    return [_freeze(entry, level, *drawn) for drawn in accepted]


def _first_new(
    family: Family[Any], level: Level, streams: Iterable[Rng], issued: set[Hashable]
) -> tuple[Any, Problem] | None:
    for rng in streams:
        try:
            scene = family.draw(rng, level)
            problem = family.pose(scene)
        except Rejected:
            continue
        if problem.identity not in issued and not problem.missed_aims():
            issued.add(problem.identity)
            return scene, problem
    return None


def _freeze(entry: Entry, level: Level, scene: Any, problem: Problem) -> Exercise:
    second = entry.load().recompute(scene)
    for part in problem.parts:
        if not part.agrees(second[part.id]):
            raise KeyMismatch(
                f"{entry.id}, part '{part.id}': one algorithm gives {part.value} and the other "
                f"{second[part.id]}"
            )
    exercise = word(entry, level, scene, problem)
    keys = {part.id: part.key for part in exercise.parts}
    for stored in exercise.parts:
        if stored.follows and not _is_same(stored.follows.evaluate(keys), stored.key):
            raise KeyMismatch(f"{entry.id}, part '{stored.id}': the key does not fit its formula")
    return exercise


def _is_same(one: Any, other: Any) -> bool:
    """Equal, but for the last of the 50 digits to which irrational values are held."""
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(_is_same, one, other))
    return bool(one == other or (isinstance(one, Fraction) and abs(one - other) * 10**35 < 1))
