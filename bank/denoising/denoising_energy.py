"""The energy of an image: smoothness is traded against the reading, and lower is likelier."""

from dataclasses import dataclass
from fractions import Fraction
from math import exp as float_exp
from operator import sub
from typing import Any

from pgmquiz.bank.denoising import images
from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import grid_figure
from pgmquiz.bank.formulas import exp
from pgmquiz.bank.mistakes.denoising import CLIMB_ENERGY, LOCAL_IS_GLOBAL
from pgmquiz.bank.parts import Ask, Choice, Number
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.denoising import (
    Denoiser,
    Energy,
    Image,
    Vote,
    differences,
    flipped,
    grid_neighbours,
)

_NAMES = ("1", "2")
_NAME_WORDS = {
    "1": ["first", "the first", "first image", "the first image", "image one", "x1", "x^(1)"],
    "2": ["second", "the second", "second image", "the second image", "image two", "x2", "x^(2)"],
}
_SIZES = {"easy": (3, 3), "medium": (3, 4), "hard": (4, 4)}
_LARGEST_GAP = 4  # keeps the ratio of the probabilities between about 1/50 and 50
_TRIES = 200


@dataclass(frozen=True)
class Scene:
    denoiser: Denoiser
    candidates: tuple[Image, Image]
    asks_balance: bool = False  # for the eta at which the two would tie
    stopped: int | None = None  # the number of a candidate that is said to be a local minimum


def draw(rng: Rng, level: Level) -> Scene:
    # Tossed first, so that the cleaner picture is not always the answer.
    clean_wins, size = rng.chance(0.5), _SIZES[level]
    for _ in range(_TRIES):
        clean = rng.pick(images.clean_images(size))
        denoiser, rival = _noisy(rng, clean, level)
        if level == "hard" and not _is_trapped(denoiser, rival, clean):
            continue
        one, other = denoiser.energy(clean), denoiser.energy(rival)
        lead = (other.value - one.value) * (1 if clean_wins else -1)
        is_trade = one.pair_sum > other.pair_sum and one.reading_sum < other.reading_sum
        if is_trade and 0 < lead <= _LARGEST_GAP and _balance(one, other) > 0:
            first, second = rng.shuffled([clean, rival])
            stopped = (first, second).index(rival) + 1 if level == "hard" else None
            return Scene(denoiser, (first, second), level != "easy", stopped)
    raise Rejected("one image must be smoother, and the other closer to the reading")


def _noisy(rng: Rng, clean: Image, level: Level) -> tuple[Denoiser, Image]:
    """A reading of the clean picture, and a rival that keeps some of the noise."""
    size = _SIZES[level]
    if level == "hard":
        pixel = images.noise(rng, size, 1)[0]
        flips = [pixel, rng.pick(grid_neighbours(*size)[pixel]), *images.noise(rng, size, 1)]
        denoiser = Denoiser(flipped(clean, flips), *images.weights(rng, 1, 4), images.bias(rng))
        return denoiser, denoiser.sweeps()[-1].after
    flips = images.noise(rng, size, 1 if level == "easy" else 3)
    denoiser = Denoiser(flipped(clean, flips), *images.weights(rng, 0, 5))
    return denoiser, flipped(clean, flips[:2])


def _is_trapped(denoiser: Denoiser, rival: Image, clean: Image) -> bool:
    """Whether sweeps got somewhere, and stopped two pixels from the clean picture with no tie."""
    if rival == denoiser.reading or len(missed := differences(rival, clean)) != 2:
        return False
    return all(denoiser.vote(rival, pixel).value for pixel in missed)


def _balance(one: Energy, other: Energy) -> Fraction:
    """The eta at which the two energies are equal."""
    return one.weights.eta + (one.value - other.value) / (one.reading_sum - other.reading_sum)


def _route(denoiser: Denoiser, start: Image, end: Image) -> list[Vote]:
    """The votes that are met in turning one image into the other, a pixel at a time."""
    pixels = differences(start, end)
    return [denoiser.vote(flipped(start, pixels[:i]), pixel) for i, pixel in enumerate(pixels)]


def _parts(scene: Scene, one: Energy, other: Energy) -> list[Ask[Any]]:
    first = images.energy_part("energy-1", one, number=1)
    second = images.energy_part("energy-2", other, number=2)
    winner, loser = _NAMES if one.value < other.value else _NAMES[::-1]
    trap = LOCAL_IS_GLOBAL if loser == str(scene.stopped) else CLIMB_ENERGY
    likelier = Choice(
        "likelier",
        winner,
        options=_NAMES,
        aliases=_NAME_WORDS,
        mistakes={trap: loser},
        highest={"1": -first, "2": -second},
    )
    odds, inverse = (scene.denoiser.odds(*scene.candidates[::way]) for way in (1, -1))
    ratio = Number("ratio", odds, mistakes={CLIMB_ENERGY: inverse}, follows=exp(second - first))
    if not scene.asks_balance:
        return [first, second, likelier, ratio]
    require(one.reading_sum != other.reading_sum, "eta must matter to the comparison")
    follows = scene.denoiser.eta + (first - second) / (one.reading_sum - other.reading_sum)
    balance = Number("balance", _balance(one, other), points=2, decimal=True, follows=follows)
    return [first, second, likelier, ratio, balance]


def pose(scene: Scene) -> Problem:
    denoiser, (first, second) = scene.denoiser, scene.candidates
    one, other = denoiser.energy(first), denoiser.energy(second)
    require(one.value != other.value, "one image must be the more probable")
    if scene.stopped:
        stays = denoiser.sweeps(scene.candidates[scene.stopped - 1])
        require(len(stays) == 1, "no single pixel may lower the energy of a local minimum")
    return Problem(
        _parts(scene, one, other),
        identity=(images.model_of(denoiser), frozenset(scene.candidates)),
        facts={
            "energies": (one, other),
            "gap": other.value - one.value,
            "route": _route(denoiser, first, second),
            # Each energy is its intercept plus eta times its slope.
            "lines": [
                (e.value + denoiser.eta * e.reading_sum, -e.reading_sum) for e in (one, other)
            ],
        },
        figures={
            "reading": grid_figure(denoiser.reading),
            "image-1": grid_figure(first),
            "image-2": grid_figure(second),
            "switched": grid_figure(second, differences(first, second)),
        },
    )


def recompute(scene: Scene) -> dict[str, object]:
    own = scene.denoiser
    one, other = (images.plain_energy(own, x) for x in scene.candidates)
    keys = {"energy-1": one, "energy-2": other, "likelier": "1" if one < other else "2"}
    if scene.asks_balance:
        # The gap is linear in eta, so its values at 0 and at 1 fix its zero.
        trials = (Denoiser(own.reading, own.beta, eta, own.h) for eta in (0, 1))
        gaps = [sub(*(images.plain_energy(trial, x) for x in scene.candidates)) for trial in trials]
        keys["balance"] = gaps[0] / (gaps[0] - gaps[1])
    return keys | {"ratio": float_exp(-one) / float_exp(-other)}


FAMILY = Family(draw, pose, recompute)
