"""Three questions about one hidden chain: where it is now, where it was, and which way it went."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product
from math import prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import graph_figure, hmm_positions
from pgmquiz.bank.inference.chains import Chain, Letters, find_chain
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.hmm import FILTER_FOR_SMOOTH, FILTERED_WINNERS, FROZEN_STATE
from pgmquiz.bank.mistakes.inference import NORMALISE_MIDWAY
from pgmquiz.bank.mistakes.most_probable import MARGINAL_WINNERS, MAXIMISE_FOR_SUM
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import Key, items, number
from pgmquiz.bank.own.material import present
from pgmquiz.bank.parts import Ask, Matching, Probability, Vector
from pgmquiz.bank.parts.assignments import assigned, assignment, setting_labels
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.sequences import STORIES, SequenceStory
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.figures import GraphFigure
from pgmquiz.solver.errors import ImpossibleEvidence, suggest
from pgmquiz.solver.exact import exact, exact_product
from pgmquiz.solver.factor import multiply
from pgmquiz.solver.graphs.directed import Dag, Nodes, numbered
from pgmquiz.solver.inference.hmm import ForwardBackward, Hmm, Viterbi, forward_backward, viterbi

# Rows in tenths. Those for the first state of a scale are reversed for the last.
_END_OF_TWO = ((6, 4), (7, 3), (8, 2), (9, 1))
_END_OF_THREE = ((7, 2, 1), (6, 3, 1), (5, 3, 2), (5, 4, 1))
_NO_JUMP = ((6, 4, 0), (7, 3, 0), (8, 2, 0))
_MIDDLE = ((2, 6, 2), (2, 5, 3), (3, 5, 2), (1, 6, 3), (3, 6, 1), (3, 4, 3))
_STARTS: dict[int, Sequence[tuple[int, ...]]] = {
    2: ((5, 5), (6, 4), (7, 3), (8, 2)),
    3: ((5, 3, 2), (4, 4, 2), (4, 3, 3), (6, 2, 2)),
}
# The numbers of states, symbols and readings, and the time that is looked back at.
_SHAPES = {"easy": (2, 2, 2, 1), "medium": (2, 3, 3, 1), "hard": (3, 3, 3, 2)}
_LEAST_HINDSIGHT = Fraction(1, 20)
_TRIES = 200
_MOST_READINGS, _MOST_MOVES = 6, 64  # a move is a pair of states at one step
_READINGS = Key("readings", lambda value, _: [tuple(items(value))])
_STATE = Key("hidden_state", lambda value, _: [", ".join(items(value))])
_TIME = Key("smooth_at", number)


@dataclass(frozen=True)
class Scene:
    story: SequenceStory | None
    hmm: Hmm
    readings: tuple[str, ...]
    state: str  # whose probability is asked for, at the last time and at an earlier one
    earlier: int
    chain: Chain | None = None  # an instructor's, in place of the story

    @property
    def letters(self) -> Letters:
        return self.chain.letters if self.chain else Letters()

    @property
    def nodes(self) -> Nodes:
        return numbered(len(self.readings), self.letters.hidden)


def draw(rng: Rng, level: Level) -> Scene:
    states, symbols, length, earlier = _SHAPES[level]
    # Tossed first. States tend to last, so most best paths would otherwise never switch.
    story, switches = rng.pick(STORIES), rng.chance(0.5)
    for _ in range(_TRIES):
        hmm = Hmm(
            story.some_states(states),
            story.some_symbols(symbols),
            _tenths(rng.shuffled(rng.pick(_STARTS[states]))),
            _table(rng, states, _END_OF_TWO if states == 2 else _NO_JUMP),
            _table(rng, states, _END_OF_TWO if symbols == 2 else _END_OF_THREE),
        )
        # A surprise comes from readings that point to opposite ends of the scale.
        others = [rng.pick(hmm.symbols) for _ in range(length - 2)]
        readings = tuple(rng.shuffled([hmm.symbols[0], hmm.symbols[-1], *others]))
        passes = forward_backward(hmm, readings)
        if _is_telling(passes, level, switches) and (revised := _revised(passes, earlier)):
            return Scene(story, hmm, readings, rng.pick(revised), earlier)
    raise Rejected("the best path must be of the kind that was chosen, and hindsight must matter")


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    chain = find_chain(own.dag, own.material.outline)
    hmm, state, time = chain.hmm(own.net), own.asked(_STATE), own.asked(_TIME)
    readings = own.asked(_READINGS)
    if readings is None:
        length = _SHAPES[level][2] + (level == "hard" and len(hmm.states) == 2)
        length = max(min(length, 1 + _MOST_MOVES // len(hmm.states) ** 2), int(time or 1) + 1)
        readings = _draw_readings(rng, hmm, min(length, _MOST_READINGS))
    _check_question(hmm, readings, state, time)
    passes = forward_backward(hmm, readings)
    # What the file leaves open is asked where hindsight matters most.
    times = range(1, len(readings)) if time is None else [int(time)]
    states = hmm.states if state is None else [state]
    last = passes.filtered(len(readings))
    earlier, state = max(
        product(times, sorted(states, key=present(hmm.states).__ne__)),
        key=lambda pair: (last[pair[1]] > 0, _hindsight(passes, pair[0])[pair[1]]),
    )
    return Scene(None, hmm, readings, state, earlier, chain)


def _draw_readings(rng: Rng, hmm: Hmm, length: int) -> Nodes:
    """Possible ones, and if a few tries find them, such that hindsight is easy to see."""
    found: Nodes = ()
    for _ in range(_TRIES // 20):
        readings = tuple(rng.pick(hmm.symbols) for _ in range(length))
        with suppress(ImpossibleEvidence):
            passes, found = forward_backward(hmm, readings), readings
            if any(_revised(passes, time) for time in range(1, length)):
                break
    require(found, "the tables must allow enough sequences of readings for one to be drawn")
    return found


def _check_question(hmm: Hmm, readings: Nodes, state: str | None, time: Fraction | None) -> None:
    for own in filter(lambda own: own not in hmm.symbols, readings):
        raise Rejected(f"there is no reading '{own}'; {suggest(own, hmm.symbols)}")
    if state is not None and state not in hmm.states:
        raise Rejected(f"there is no hidden state '{state}'; {suggest(state, hmm.states)}")
    require(
        1 < len(readings) <= _MOST_READINGS,
        f"there must be from 2 to {_MOST_READINGS} readings, as the passes are worked by hand",
    )
    require(
        (len(readings) - 1) * len(hmm.states) ** 2 <= _MOST_MOVES,
        f"a pass must take at most {_MOST_MOVES} products by hand, so use fewer states or readings",
    )
    require(
        time is None or time in range(1, len(readings)),
        "smooth_at must be a step before that of the last reading, counting from 1",
    )


def _tenths(row: Sequence[int]) -> tuple[Fraction, ...]:
    return tuple(Fraction(own, 10) for own in row)


def _table(rng: Rng, states: int, ends: Sequence[tuple[int, ...]]) -> list[tuple[Fraction, ...]]:
    middle = [rng.pick(_MIDDLE)] if states == 3 else []
    return list(map(_tenths, [rng.pick(ends), *middle, rng.pick(ends)[::-1]]))


def _is_telling(passes: ForwardBackward, level: Level, switches: bool) -> bool:
    """At hard, taking the likeliest state at each time must also miss the best path."""
    if not (best := _only_best(passes)) or (len(set(best)) > 1) != switches:
        return False
    return level != "hard" or _winners(passes, smoothed=True) not in (None, best)


def _only_best(passes: ForwardBackward) -> tuple[str, ...] | None:
    """Quicker than Viterbi's table, since every path's weight is then a whole number."""
    fixed = passes.net.indexes(passes.given)
    weights = multiply([factor.fix(fixed) for factor in passes.net.factors], at_once=True)
    listed = weights.table.ravel().tolist()
    if listed.count(most := max(listed)) > 1:
        return None
    return list(product(passes.net.states["Z1"], repeat=len(fixed)))[listed.index(most)]


def _revised(passes: ForwardBackward, time: int) -> list[str]:
    """The states whose probability at that time is visibly changed by the later readings."""
    return [state for state, own in _hindsight(passes, time).items() if own >= _LEAST_HINDSIGHT]


def _hindsight(passes: ForwardBackward, time: int) -> dict[str, Fraction]:
    then, now = passes.filtered(time), passes.smoothed(time)
    return {state: abs(now[state] - then[state]) for state in now}


def _winners(passes: ForwardBackward, smoothed: bool) -> tuple[str, ...] | None:
    """The likeliest state at each time, unless there is a tie."""
    belief = passes.smoothed if smoothed else passes.filtered
    beliefs = map(belief, range(1, len(passes.forward) + 1))
    tops = [_likeliest(own) for own in beliefs]
    return None if any(len(top) > 1 for top in tops) else tuple(top[0] for top in tops)


def _likeliest(belief: dict[str, Fraction]) -> list[str]:
    most = max(belief.values())
    return [state for state, own in belief.items() if own == most]


def _forward_part(scene: Scene, passes: ForwardBackward) -> Vector:
    first, *later = (passes.forward_cells(t) for t in range(1, len(scene.readings) + 1))
    frozen = [
        cell.value * prod(cells[i].emission or 0 for cells in later) for i, cell in enumerate(first)
    ]
    return Vector(
        "forward",
        passes.forward[-1].values,
        labels=setting_labels(passes.net, ["Z1"]),
        points=2,
        decimal=True,
        probability=True,
        slips={FROZEN_STATE: frozen, NORMALISE_MIDWAY: passes.forward[-1].normalised().values},
    )


def _path_part(scene: Scene, passes: ForwardBackward, best: Viterbi) -> Ask[Any]:
    nodes, states = scene.nodes, scene.hmm.states
    guesses = {MARGINAL_WINNERS: _winners(passes, True), FILTERED_WINNERS: _winners(passes, False)}
    path = dict(zip(nodes, best.value, strict=True))
    slips = {m: dict(zip(nodes, own, strict=True)) for m, own in guesses.items() if own}
    if scene.story is None:
        return assignment("path", dict.fromkeys(nodes, states), nodes, path, slips=slips, points=2)
    initials = {state: [state[0]] for state in states}
    return Matching("path", path, options=states, aliases=initials, points=2, slips=slips)


def _sum_parts(scene: Scene, passes: ForwardBackward, best: Viterbi) -> list[Ask[Any]]:
    state, time, index = scene.state, scene.earlier, scene.hmm.states.index(scene.state)
    forward, joint = _forward_part(scene, passes), prod(_pairs(passes, time)[index])
    likelihood = Probability(
        "likelihood",
        passes.likelihood,
        decimal=True,
        slips={MAXIMISE_FOR_SUM: best.weight},
        follows=sum(map(forward.entry, range(len(scene.hmm.states)))),
    )
    filtered = Probability(
        "filtered",
        passes.filtered(len(scene.readings))[state],
        mistakes={SKIP_NORMALISING: forward.value[index]},
        follows=forward.entry(index) / likelihood,
    )
    smoothed = Probability(
        "smoothed",
        passes.smoothed(time)[state],
        points=2,
        mistakes={FILTER_FOR_SMOOTH: passes.filtered(time)[state], SKIP_NORMALISING: joint},
        follows=joint / likelihood,
    )
    return [forward, likelihood, filtered, smoothed]


def _pairs(passes: ForwardBackward, time: int) -> list[tuple[Fraction, Fraction]]:
    """The forward and the backward value of each state."""
    return list(zip(passes.forward[time - 1].values, passes.backward[time - 1].values, strict=True))


def _figure(scene: Scene, passes: ForwardBackward) -> GraphFigure:
    letter = {"Z": scene.letters.hidden, "X": scene.letters.reading}
    name = {node: letter[node[0]] + node[1:] for node in passes.net.states}
    parents = {name[n]: [name[own] for own in them] for n, them in passes.net.graph.parents.items()}
    at = {name[node]: place for node, place in hmm_positions(len(scene.readings)).items()}
    return graph_figure(Dag(parents), [name[node] for node in passes.given], at=at)


def pose(scene: Scene) -> Problem:
    hmm, time, length = scene.hmm, scene.earlier, len(scene.readings)
    require(1 <= time < length, "smoothing must look back from the last reading")
    passes = forward_backward(hmm, scene.readings)
    best = viterbi(passes)
    require(best.is_unique, "one path must be the most probable, but these readings give a tie")
    tables = (tuple(hmm.start), *map(tuple, hmm.transition), *map(tuple, hmm.emission))
    return Problem(
        [*_sum_parts(scene, passes, best), _path_part(scene, passes, best)],
        identity=(tables, tuple(map(hmm.symbols.index, scene.readings))),
        facts={
            "passes": passes,
            "best": best,
            "length": length,
            **dict(zip("ZXzux", scene.letters, strict=True)),
            "hidden_nodes": scene.nodes,
            "index": hmm.states.index(scene.state),
            "pairs": _pairs(passes, time),
            "then": passes.filtered(time)[scene.state],
            "winners": _winners(passes, smoothed=True),
        },
        figures={"graph": _figure(scene, passes)},
    )


def recompute(scene: Scene) -> dict[str, object]:
    """By listing every path."""
    hmm, index = scene.hmm, scene.hmm.states.index(scene.state)
    seen, states = list(map(hmm.symbols.index, scene.readings)), range(len(hmm.states))
    weights = {}
    for path in product(states, repeat=len(seen)):
        factors = [hmm.start[path[0]], *(hmm.transition[i][j] for i, j in pairwise(path))]
        factors += [hmm.emission[i][x] for i, x in zip(path, seen, strict=True)]
        weights[path] = exact_product(map(exact, factors))
    total = sum(weights.values())
    ends = [sum(own for path, own in weights.items() if path[-1] == i) for i in states]
    through = sum(own for path, own in weights.items() if path[scene.earlier - 1] == index)
    best = max(weights, key=weights.__getitem__)
    named = {node: hmm.states[i] for node, i in zip(scene.nodes, best, strict=True)}
    scales = dict.fromkeys(named, hmm.states)
    return {
        "forward": ends,
        "likelihood": total,
        "filtered": ends[index] / total,
        "smoothed": through / total,
        "path": assigned(scales, scene.nodes, named),
    }


_OWN = Adapter(draw_own, ["network"], settled_by=[_READINGS], extras=[_STATE, _TIME])
FAMILY = Family(draw, pose, recompute, own=_OWN)
