"""Choosing what to count in an instructor's records."""

from dataclasses import replace
from typing import Any

from pgmquiz.bank.family import require
from pgmquiz.bank.learning.counted_parts import Scene, is_varied, marginal_part, row_part
from pgmquiz.bank.learning.records import (
    MOST_LINES,
    Records,
    given_by,
    is_lone_cause,
    separate_tables,
    setting_of,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, NODE, Key, numbers
from pgmquiz.bank.own.preferences import preferred
from pgmquiz.bank.own.tables import column_name, uses_every_record
from pgmquiz.bank.parts import Ask
from pgmquiz.bank.reals import normalised
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.learning.counting import Fit, fit
from pgmquiz.solver.models import Event

_RIVAL = Key("rival", numbers)


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    data, node = separate_tables(rng, own)
    require(
        not data.is_tallied,
        f"there must be at most {MOST_LINES} records, as their probabilities are multiplied by "
        "hand; take a sample with a line such as records = 12",
    )
    fitted, given = fit(data.graph, data.states, data.rows), own.asked(GIVEN)
    if given is None:
        scene = _open_question(rng, level, data, fitted, node)
        is_plain = uses_every_record(own) and not _is_telling(scene, fitted)
    else:
        _check_given(data, node, given, column_name(own, node))
        scene, is_plain = _as_given(data, node, given), False
    counts = fitted.tables[node][scene.asked[0]].counts.values()
    # Near the counts, so that the ratio is of a size that can be imagined.
    rival = own.asked(_RIVAL) or normalised([max(1, int(n) + rng.between(-2, 2)) for n in counts])
    require(
        len(rival) == len(counts) and sum(rival) == 1 and min(rival) >= 0,
        f"`rival` must list {len(counts)} probabilities that sum to 1, one for each state of "
        f"{column_name(own, node)}",
    )
    return replace(scene, rival={scene.asked[0]: rival}, is_plain=is_plain)


def _open_question(rng: Rng, level: Level, data: Records, fitted: Fit, node: str) -> Scene:
    """The level's own kind of question, or an easier one if that teaches more on this data."""
    parents = data.graph.parents[node]
    cases = [{name: row[name] for name in data.graph.nodes} for row in data.rows]
    if not parents or (level == "easy" and _is_short(data)):
        givens: list[Event] = [given_by(data, node, setting_of(data, node, c)) for c in cases]
    else:
        givens = list(cases)
    if level == "hard" and len(parents) > 1:
        givens += [
            {name: case[name] for name in (*parents, node) if name != unknown}
            for unknown in parents
            if is_lone_cause(data, unknown, node)
            for case in cases
        ]
    distinct_givens = {tuple(given.items()): given for given in givens}.values()
    scenes = preferred(
        [_as_given(data, node, given) for given in distinct_givens],
        lambda own: all(fitted.tables[node][setting].seen for setting in own.asked),
        lambda own: _is_telling(own, fitted),
        lambda own: is_varied(own, fitted),
        lambda own: (own.used == "marginal") == _is_telling(own, fitted),
    )
    return rng.pick(scenes)


def _is_short(data: Records) -> bool:
    """Whether the whole likelihood can be multiplied out by hand."""
    return len(data.rows) <= {1: 12, 2: 6, 3: 6}.get(len(data.states), 0)


def _check_given(data: Records, node: str, given: Event, name: str) -> None:
    parents = data.graph.parents[node]
    marginals = [{*parents, node} - {own} for own in parents if is_lone_cause(data, own, node)]
    require(
        set(given) in (set(parents), set(data.states), *marginals),
        f"`given` must name every column, or just the parents of {name}, or {name} and all its "
        "parents but one, which has no other arrow",
    )


def _as_given(data: Records, node: str, given: Event) -> Scene:
    """What the new case leaves out decides what is asked about it."""
    parents = data.graph.parents[node]
    new = {name: given[name] for name in data.graph.nodes if name in given}
    if set(new) == set(parents):
        used: Any = "likelihood" if _is_short(data) else None
        return Scene(data, node, (setting_of(data, node, new),), {}, used)
    if len(new) == len(data.states):
        return Scene(data, node, (setting_of(data, node, new),), {}, "joint", new)
    [unknown] = set(parents) - set(new)
    asked = tuple(setting_of(data, node, {**new, unknown: own}) for own in data.states[unknown])
    return Scene(data, node, asked, {}, "marginal", new)


def _is_telling(scene: Scene, fitted: Fit) -> bool:
    rows = {setting: row_part(scene, fitted, setting) for setting in scene.asked}
    marginal = [marginal_part(scene, fitted, {}, rows)] if scene.used == "marginal" else []
    parts: list[Ask[Any]] = [*rows.values(), *marginal]
    return is_varied(scene, fitted) and not any(part.undetectable() for part in parts)


OWN = Adapter(draw_own, ["data"], settled_by=[GIVEN], extras=[NODE, _RIVAL])
