"""Maximum likelihood from complete data: count, normalise each row, and beat any rival."""

from collections.abc import Hashable
from fractions import Fraction
from math import log, prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.learning.counted_parts import (
    Scene,
    is_varied,
    ratio_part,
    root_parts,
    row_id,
    row_part,
    survives_rounding,
    use_parts,
    without,
)
from pgmquiz.bank.learning.own_counts import OWN
from pgmquiz.bank.learning.ratings import PAIRS, RATING, Ratings, draw_records
from pgmquiz.bank.learning.records import (
    Records,
    given_by,
    setting_of,
    words_for,
)
from pgmquiz.bank.logarithms import log_base
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.own.material import present
from pgmquiz.bank.parts import Ask
from pgmquiz.bank.reals import as_fraction, normalised
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.ratings import STORIES
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.exact import exact_product
from pgmquiz.solver.learning.counting import Fit, fit
from pgmquiz.solver.learning.likelihood import distinct
from pgmquiz.solver.models import Event

_RIVALS = ((1, 1, 1), (1, 1, 2), (1, 2, 2), (1, 1, 3), (2, 3, 5))  # in proportion


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    if level == "easy":
        ones = rng.between(2, 4)
        data = Ratings(story, 3, draw_records(rng, "1" * ones + "0" * (6 - ones), 3))
        return Scene(data, RATING, (("0",), ("1",)), {(rng.pick("01"),): _rival_row(rng)})
    first = rng.pick(PAIRS)
    asked = (first,) if level == "medium" else (first[0] + "0", first[0] + "1")
    extra = [rng.pick(PAIRS) for _ in range(2 if level == "medium" else 4)]
    data = Ratings(story, 3, draw_records(rng, [*PAIRS * 2, *asked * 2, *extra], 3))
    new = data.event(rng.pick([own for own in data.records if own.startswith(first)]))
    rival = {tuple(own): _rival_row(rng) for own in asked}
    if level == "medium":
        return Scene(data, RATING, tuple(rival), rival, "joint", new)
    return Scene(data, RATING, tuple(rival), rival, "marginal", without(new, data.causes[1]))


def _rival_row(rng: Rng) -> tuple[Fraction, ...]:
    return normalised(rng.shuffled(rng.pick(_RIVALS)))


def pose(scene: Scene) -> Problem:
    data = scene.data
    fitted = fit(data.graph, data.states, data.rows)
    require(
        all(fitted.tables[scene.node][setting].seen for setting in scene.asked),
        "every setting of the parents that is asked about must occur in the data",
    )
    roots, rows = (
        root_parts(scene, fitted),
        {own: row_part(scene, fitted, own) for own in scene.asked},
    )
    ratio = ratio_part(scene, fitted, rows)
    parts: list[Ask[Any]] = [
        *roots.values(),
        *rows.values(),
        *use_parts(scene, fitted, roots, rows),
    ]
    lead = as_fraction(ratio.value)
    return Problem(
        [*parts, ratio],
        identity=_identity(scene),
        facts={
            **words_for(data),
            "fit": fitted,
            "logs": _log_likelihoods(scene, fitted),
            "log": log_base(),
            "whole": spare_letters(data.states, "L")["L"],
        },
        figures={"graph": data.figure},
        aims={
            "each row that is asked for must have seen two values": (
                scene.is_plain or is_varied(scene, fitted)
            ),
            "each rival row must differ from the fitted one": all(
                tuple(rows[setting].value) != own for setting, own in scene.rival.items()
            ),
            "the fit must beat the rival by a factor between 1.1 and 500": 1.1 <= lead < 500,
            "rounded entries must be enough for the ratio": survives_rounding(ratio),
        },
    )


def _identity(scene: Scene) -> Hashable:
    asked = tuple(map("".join, scene.asked))
    if isinstance(scene.data, Records):  # with another rival, an example would still show the rest
        return scene.data.counts, scene.node, asked
    rival = tuple(("".join(setting), row) for setting, row in scene.rival.items())
    return scene.data.counts, asked, rival, "".join(scene.new.values())


def _log_likelihoods(scene: Scene, fitted: Fit) -> list[float]:
    """Of the fit and of its rival, with nothing cancelled, and their difference."""
    best, other = Fraction(1), Fraction(1)
    for case, times in distinct(scene.data.rows):
        entries = {node: fitted.entry(node, case) for node in case}
        best *= exact_product(entries.values()) ** times
        if row := scene.rival.get(setting_of(scene.data, scene.node, case)):
            entries[scene.node] = row[fitted.states[scene.node].index(case[scene.node])]
        other *= exact_product(entries.values()) ** times
    unit = log_base().unit
    # The products themselves can be too small for a float.
    logs = [(log(own.numerator) - log(own.denominator)) / unit for own in (best, other)]
    return [*logs, logs[0] - logs[1]]


def recompute(scene: Scene) -> dict[str, object]:
    data, node = scene.data, scene.node
    parents, scale = data.graph.parents, data.states[node]

    def chance(name: str, case: Event, rival: bool = False) -> Fraction:
        if rival and name == node and (row := scene.rival.get(setting_of(data, node, case))):
            return row[scale.index(case[node])]
        alike = [row[name] for row in data.rows if all(row[p] == case[p] for p in parents[name])]
        return Fraction(alike.count(case[name]), len(alike))

    def joint(case: Event, rival: bool = False) -> Fraction:
        return prod((chance(name, case, rival) for name in case), start=Fraction(1))

    keys: dict[str, object] = {}
    for number, root in enumerate(parents[node], start=1):
        if not parents[root]:
            shares = {own: chance(root, {root: own}) for own in data.states[root]}
            is_short = len(shares) == 2
            keys[f"cause-{number}"] = shares[present([*shares])] if is_short else [*shares.values()]
    for setting in scene.asked:
        given = given_by(data, node, setting)
        keys[row_id(scene, setting)] = [chance(node, given | {node: own}) for own in scale]
    cases = distinct(data.rows)
    keys["likelihood"] = best = prod(joint(own) ** n for own, n in cases)
    keys["ratio"] = best / prod(joint(own, rival=True) ** n for own, n in cases)
    if scene.used == "marginal":
        # Each case stands in for the unknown parent once, which weights the rows as they are seen.
        worlds = [{**scene.new, scene.unknown: row[scene.unknown]} for row in data.rows]
        keys["marginal"] = sum(chance(node, world) for world in worlds) / len(worlds)
    return keys | ({"joint": joint(scene.new)} if scene.used == "joint" else {})


FAMILY = Family(draw, pose, recompute, own=OWN)
