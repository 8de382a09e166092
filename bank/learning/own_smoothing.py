"""Choosing a row to smooth in an instructor's records."""

from dataclasses import replace
from fractions import Fraction

from pgmquiz.bank.family import require
from pgmquiz.bank.learning.records import (
    Records,
    is_lone_cause,
    separate_tables,
)
from pgmquiz.bank.learning.smoothed_rows import (
    PSEUDO_COUNTS,
    USES,
    Scene,
    Use,
    are_limits_apart,
    asked_row,
    draw_target,
    is_dull,
)
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, NODE
from pgmquiz.bank.own.preferences import preferred
from pgmquiz.bank.own.tables import PSEUDO_COUNT, column_name, uses_every_record
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.learning.counting import Fit, fit


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    data, node = separate_tables(rng, own)
    pseudo = own.asked(PSEUDO_COUNT) or rng.pick(PSEUDO_COUNTS)
    fitted = fit(data.graph, data.states, data.rows, pseudo)
    scenes = preferred(
        _questions(level, own, data, node, fitted, pseudo),
        lambda s: not asked_row(s, fitted).counts[s.rare],
        lambda s: are_limits_apart(s, fitted),
        lambda s: not is_dull(s, fitted),
        lambda s: s.used == USES[level],
    )
    scene = rng.pick(scenes)
    counted = asked_row(scene, fitted)
    if level == "hard" and not counted.counts[scene.rare]:
        scene = replace(
            scene, target=draw_target(rng, pseudo, int(counted.seen), len(counted.counts))
        )
    is_settled = own.asked(GIVEN) is not None and own.asked(PSEUDO_COUNT) is not None
    is_weak = counted.counts[scene.rare] or not are_limits_apart(scene, fitted)
    return replace(scene, is_plain=bool(is_weak) and uses_every_record(own) and not is_settled)


def _questions(
    level: Level, own: Own, data: Records, node: str, fitted: Fit, pseudo: Fraction
) -> list[Scene]:
    """All that the file's question allows, at this level and below it."""
    given, parents = own.asked(GIVEN) or {}, data.graph.parents[node]
    name = column_name(own, node)
    require(set(given) <= {*parents, node}, f"`given` must name only {name} and its parents")
    scenes = []
    for setting, counted in fitted.tables[node].items():
        seen = [state for state, count in counted.counts.items() if count]
        for rare in counted.counts if seen else ():
            if given.items() <= {**counted.given, node: rare}.items():
                scenes += [
                    Scene(data, node, pseudo, setting, state, rare, used)
                    for state in [own for own in seen if own != rare] or seen
                    for used in _uses(level, data, node)
                    if used != "entries" or state != rare
                ]
    require(scenes, f"some record must match `given` in the parents of {name}, or no count is left")
    return scenes


def _uses(level: Level, data: Records, node: str) -> list[Use]:
    parents = data.graph.parents[node]
    if level == "easy" or not parents:
        return ["entries", "row"]
    uses: list[Use] = ["row" if any(data.graph.parents[own] for own in parents) else "joint"]
    return (
        [*uses, "posterior"] if level == "hard" and is_lone_cause(data, parents[0], node) else uses
    )


OWN = Adapter(draw_own, ["data"], settled_by=[GIVEN, PSEUDO_COUNT], extras=[NODE])
