"""Finding the part of an instructor's network that a family's problem is about.

A *cast* gives some nodes the family's roles, and a *focus* gives each node the state that the
problem speaks of. Casts are ranked by how well they suit the level. All the variants come from the
best rank that makes a sound problem, so they take about the same work.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from pgmquiz.bank.family import Problem, Rejected, require
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.excerpts import is_short
from pgmquiz.bank.own.keys import GIVEN, QUERY, Key
from pgmquiz.bank.own.material import present
from pgmquiz.bank.own.questions import require_apart
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.errors import ImpossibleEvidence, TooLarge
from pgmquiz.solver.models import BayesNet, Event

_TRIALS = 30  # draws from one rank, before the next is tried
_HANDY_PLACES = 4


class Candidate[CastT](NamedTuple):
    """A lower `rank` is better. Within a rank, each `kind` is drawn equally often."""

    cast: CastT
    rank: tuple[int, ...]
    kind: Hashable = None


def written_states(own: Own) -> Event:
    query, given = own.asked(QUERY) or {}, own.asked(GIVEN) or {}
    require_apart(query, given)
    return {**query, **given}


def is_handy(net: BayesNet) -> bool:
    return all(is_short(own, _HANDY_PLACES) for table in net.factors for own in table.values)


@dataclass(frozen=True, eq=False)
class Casting[CastT, SceneT]:
    """`candidates` are those that fit what the file says under `keys`. It refuses if none does.

    Where it can, a problem has nodes in their usual states and a scene that `is_pleasant`.
    """

    keys: Sequence[Key[Any]]
    candidates: Callable[[Own, Level], Sequence[Candidate[CastT]]]
    stage: Callable[[Rng, Level, Own, CastT, Event], SceneT]
    pose: Callable[[SceneT], Problem]
    is_pleasant: Callable[[SceneT], bool]
    fixed_states: Callable[[Own], Event] = written_states

    def draw(self, rng: Rng, level: Level, own: Own) -> SceneT:
        question = {key.name: [own.asked(key)] for key in self.keys}
        found = _shortlist(_Request(self, level, own.dag, repr(question), own, question))
        if isinstance(found, str):
            raise Rejected(found)
        return self.draw_from(rng, level, own, found)

    def draw_from(self, rng: Rng, level: Level, own: Own, found: _Shortlist) -> SceneT:
        focus = {n: _state(rng, states, found.is_usual) for n, states in own.states.items()}
        cast = rng.pick(rng.pick(found.kinds))
        scene = self.stage(rng, level, own, cast, {**focus, **self.fixed_states(own)})
        if found.is_choosy and not self._is_settled(own):
            require(self.is_pleasant(scene), "the numbers must suit work by hand")
        return scene

    def _is_settled(self, own: Own) -> bool:
        return all(map(own.asked, self.keys)) and own.has_fixed_numbers


def _state(rng: Rng, states: Sequence[str], is_usual: bool) -> str:
    has_usual = present(states) == present(states[::-1])
    return present(states) if is_usual and has_usual else rng.pick(states)


class _Shortlist(NamedTuple):
    kinds: Sequence[Sequence[Any]]
    is_usual: bool  # whether nodes are in their usual states
    is_choosy: bool  # whether the scene must be pleasant


@dataclass(frozen=True)
class _Request:
    """Each reading of a file makes a new graph, so that stands for the model in the cache."""

    casting: Casting[Any, Any]
    level: Level
    graph: Hashable
    written: str
    own: Own = field(compare=False)
    question: Mapping[str, Sequence[Any]] = field(compare=False)


@lru_cache(maxsize=256)
def _shortlist(request: _Request) -> _Shortlist | str:
    """Or why there is none. It has its own random numbers, so it is the same for every seed."""
    try:
        candidates = request.casting.candidates(request.own, request.level)
    except Rejected as why:
        return str(why)
    rng, weak = Rng(0), []
    options = [
        _Shortlist(kinds, own, own) for kinds in _by_rank(candidates) for own in (True, False)
    ]
    for option in options:
        for _ in range(_TRIALS):
            if (missed := _trial(rng, request, option)) == 0:
                return option
            if missed:
                # A refusal should name the missed aims, and not a mere preference.
                weak.append((missed, option._replace(is_choosy=False)))
    return min(weak, key=lambda own: own[0])[1] if weak else options[1]


def _by_rank(candidates: Iterable[Candidate[Any]]) -> list[list[list[Any]]]:
    ranks: dict[tuple[int, ...], dict[Hashable, list[Any]]] = {}
    for cast, rank, kind in candidates:
        ranks.setdefault(rank, {}).setdefault(kind, []).append(cast)
    return [list(ranks[rank].values()) for rank in sorted(ranks)]


def _trial(rng: Rng, request: _Request, option: _Shortlist) -> int | None:
    """How many aims one draw misses, if it can be posed at all."""
    casting, own = request.casting, Own(rng, request.own.material, request.question)
    try:
        return len(casting.pose(casting.draw_from(rng, request.level, own, option)).missed_aims())
    except Rejected, ImpossibleEvidence, TooLarge:
        return None
