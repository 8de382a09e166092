"""Laplace smoothing: a pseudo-count for every value pulls each row towards the uniform one."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.learning.ratings import RATING, Ratings, draw_records, estimates
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.classification import TRUST_ZERO_COUNT
from pgmquiz.bank.mistakes.enumeration import SKIP_NORMALISING
from pgmquiz.bank.mistakes.learning import ONE_PSEUDO_COUNT, UNSMOOTHED_PARENT, ZERO_FOR_UNSEEN
from pgmquiz.bank.parts import Ask, Number, Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.ratings import STORIES
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.inference.enumeration import enumerate_posterior
from pgmquiz.solver.learning.counting import CountedRow, Fit, fit
from pgmquiz.solver.learning.likelihood import likelihood

_PAIRS = ("00", "01", "10", "11")
_PSEUDO_COUNTS = (Fraction(1, 2), Fraction(1), Fraction(2), Fraction(3))
# To be solved for. A whole number is marked exactly, which working in decimals can miss.
_SOUGHT = (Fraction(1, 4), Fraction(1, 2), Fraction(3, 2), Fraction(5, 2))


@dataclass(frozen=True)
class Scene(Ratings):
    """With the causes at `setting`, one rating is `seen` in the data and another `unseen`.

    A `target` asks for the pseudo-count that gives the unseen rating that probability.
    """

    pseudo: Fraction
    setting: str
    seen: str
    unseen: str
    target: Fraction | None = None


def draw(rng: Rng, level: Level) -> Scene:
    scale = rng.between(4, 6) if level == "easy" else rng.between(4, 5)
    if level == "easy":
        setting, settings = "", [""] * rng.between(6, 9)
    else:
        choices = ("0", "1") if level == "medium" else _PAIRS
        setting = rng.pick(choices)
        settings = [*choices * 2, setting, setting, *(rng.pick(choices) for _ in range(4))]
    records = draw_records(rng, settings, scale)
    ratings = [own[-1] for own in records if own.startswith(setting)]
    absent = [own for own in "123456"[:scale] if own not in ratings]
    if level == "hard":
        # Without smoothing, the posterior is then 0 and not 0/0.
        absent = [own for own in absent if _flipped(setting) + own in records]
    require(absent, "a rating must be unseen")
    pseudo = rng.pick(_PSEUDO_COUNTS)
    other = rng.pick([own for own in _SOUGHT if own != pseudo])
    target = other / (len(ratings) + scale * other) if level == "hard" else None
    chosen = rng.pick(ratings), rng.pick(absent)
    return Scene(rng.pick(STORIES), scale, records, pseudo, setting, *chosen, target)


def _flipped(setting: str) -> str:
    return "10"[int(setting[0])] + setting[1:]


def pose(scene: Scene) -> Problem:
    fitted = fit(scene.graph, scene.states, scene.rows, scene.pseudo)
    counted = fitted.row(RATING, scene.event(scene.setting))
    require(counted.counts[scene.seen] > 0 == counted.counts[scene.unseen], "one of each is needed")
    raw, uniform = Fraction(counted.counts[scene.seen], counted.seen), Fraction(1, scene.scale)
    kinds = sum(map(bool, counted.counts.values()))
    trust = Fraction(counted.seen, counted.total)
    return Problem(
        [
            *(_with_causes(scene, fitted, counted) if scene.causes else _alone(scene, counted)),
            *([_strength(scene.target, counted)] if scene.target else []),
            Probability("heavy", uniform, mistakes={ZERO_FOR_UNSEEN: Fraction(1, kinds)}),
            Probability("plenty", raw),
        ],
        identity=(scene.counts, scene.pseudo, scene.setting, scene.seen, scene.unseen),
        facts={"data": scene, "fit": fitted, "counted": counted, "blend": (trust, 1 - trust)},
        figures={"graph": scene.figure},
        aims={
            "the two limits must be far apart": abs(raw - uniform) >= Fraction(1, 10) and raw < 1
        },
    )


def _faulty(counted: CountedRow, pseudo: Fraction) -> dict[NamedMistake, list[Fraction]]:
    only_seen = {state: pseudo if count else 0 for state, count in counted.counts.items()}
    return {
        ZERO_FOR_UNSEEN: estimates(replace(counted, pseudo=only_seen)),
        ONE_PSEUDO_COUNT: [(n + pseudo) / (counted.seen + pseudo) for n in counted.counts.values()],
        TRUST_ZERO_COUNT: estimates(replace(counted, pseudo=dict.fromkeys(counted.counts, 0))),
    }


def _alone(scene: Scene, counted: CountedRow) -> list[Ask[Any]]:
    def entry(name: str, rating: str) -> Probability:
        wrong = {m: row[int(rating) - 1] for m, row in _faulty(counted, scene.pseudo).items()}
        tested = {ZERO_FOR_UNSEEN: wrong.pop(ZERO_FOR_UNSEEN)}
        return Probability(name, counted.estimate(rating), points=2, mistakes=tested, slips=wrong)

    return [entry("seen", scene.seen), entry("unseen", scene.unseen)]


def _with_causes(scene: Scene, fitted: Fit, counted: CountedRow) -> list[Ask[Any]]:
    """The row, then a new case with the unseen rating: its probability, or its first cause."""
    wrong = _faulty(counted, scene.pseudo)
    row = Vector(
        "row",
        estimates(counted),
        points=2,
        probability=True,
        mistakes={ZERO_FOR_UNSEEN: wrong.pop(ZERO_FOR_UNSEEN)},
        slips=wrong,
        labels=scene.states[RATING],
    )
    entry, root = row.entry(int(scene.unseen) - 1), fitted.row(scene.causes[0])
    raw = Fraction(root.counts[scene.setting[0]], root.seen)
    if len(scene.causes) > 1:
        return [row, _posterior(scene, fitted, entry, raw)]
    cause = Probability("cause", root.estimate(scene.setting), mistakes={UNSMOOTHED_PARENT: raw})
    value = likelihood(fitted.network, [scene.event(scene.setting + scene.unseen)]).value
    joint = Probability("joint", value, slips={TRUST_ZERO_COUNT: 0}, follows=cause * entry)
    return [cause, row, joint]


def _posterior(scene: Scene, fitted: Fit, entry: Any, raw_prior: Fraction) -> Probability:
    cause, given = scene.causes[0], dict(scene.event(scene.setting + scene.unseen))
    query = {cause: given.pop(cause)}
    cases = [scene.event(own + scene.unseen) for own in (scene.setting, _flipped(scene.setting))]
    prior, other_prior = (fitted.network.entry(cause, case) for case in cases)
    own, other = (fitted.network.entry(RATING, case) for case in cases)

    def share(before: Fraction, chance: Any) -> Any:
        return before * chance / (before * chance + (1 - before) * other)

    weights = prior * own, other_prior * other
    require(own != other and len(set(weights)) > 1, "the posterior must not be the prior, or even")
    return Probability(
        "posterior",
        enumerate_posterior(fitted.network, query, given).value,
        points=2,
        mistakes={TRUST_ZERO_COUNT: 0},
        slips={UNSMOOTHED_PARENT: share(raw_prior, own), SKIP_NORMALISING: weights[0]},
        follows=share(prior, entry),
        facts={"query": query, "given": given, "cases": cases, "weights": weights},
    )


def _strength(target: Fraction, counted: CountedRow) -> Number:
    require(0 < target * len(counted.counts) < 1, "some pseudo-count must reach the target")
    value, once = (target * counted.seen / (1 - k * target) for k in (len(counted.counts), 1))
    return Number(
        "strength", value, mistakes={ONE_PSEUDO_COUNT: once}, facts={"inverse": 1 / target}
    )


def recompute(scene: Scene) -> dict[str, object]:
    """Pseudo-counts as imagined cases: list them beside the real ones, and count."""

    def share(seen: list[str], values: str, value: str, pseudo: Fraction = scene.pseudo) -> Any:
        pool = seen * pseudo.denominator + list(values) * pseudo.numerator
        return Fraction(pool.count(value), len(pool))

    def rating(setting: str, value: str, pseudo: Fraction = scene.pseudo) -> Any:
        return share(
            [own[-1] for own in scene.records if own[:-1] == setting], scale, value, pseudo
        )

    def weight(setting: str) -> Any:
        return share(firsts, "01", setting[0]) * rating(setting, scene.unseen)

    scale, firsts = "".join(scene.states[RATING]), [own[0] for own in scene.records]
    keys: dict[str, object] = {
        "seen": rating(scene.setting, scene.seen),
        "unseen": rating(scene.setting, scene.unseen),
        "row": [rating(scene.setting, own) for own in scale],
        "heavy": share([], scale, scene.seen, Fraction(1)),
        "plenty": rating(scene.setting, scene.seen, Fraction(0)),
    }
    if scene.causes:
        joint, other = weight(scene.setting), weight(_flipped(scene.setting))
        keys |= {"joint": joint, "posterior": joint / (joint + other)}
        keys["cause"] = share(firsts, "01", scene.setting[0])
    if scene.target:
        # The reciprocal of the estimate is a straight line in 1/pseudo, so two trials fix it.
        one, two = (1 / rating(scene.setting, scene.unseen, Fraction(1, n)) for n in (1, 2))
        keys["strength"] = 1 / (1 + (1 / scene.target - one) / (two - one))
    return keys


FAMILY = Family(draw, pose, recompute)
