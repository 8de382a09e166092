"""Updating one pixel: its neighbours and its reading vote, and nothing else has a say."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import exp as float_exp
from typing import Any

from pgmquiz.bank.denoising import images
from pgmquiz.bank.family import Family, Problem, Rejected, require
from pgmquiz.bank.figures import grid_figure
from pgmquiz.bank.formulas import exp
from pgmquiz.bank.mistakes.denoising import (
    CLIMB_ENERGY,
    MAJORITY_ONLY,
    STALE_NEIGHBOURS,
    VALUE_FOR_READING,
    VOTE_IS_GAP,
)
from pgmquiz.bank.parts import Ask, Choice, Exact, Probability
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.denoising import Denoiser, Image, Pixel, Vote, flipped

# White comes first so that black has the label B, which is also its letter in an image.
_COLOURS = {1: "white", -1: "black"}
_COLOUR_WORDS = {
    colour: [f"{verb}{name}" for name in names for verb in ("", "stays ", "turns ", "becomes ")]
    for colour, names in [("white", ("white", "W", "+1", "1")), ("black", ("black", "B", "-1"))]
}
_SIZE = (4, 4)
_LARGEST_VOTE = 2  # beyond it, the probability is too near 0 or 1 to tell mistakes apart
_TRIES = 50


@dataclass(frozen=True)
class Scene:
    denoiser: Denoiser
    current: Image
    pixel: Pixel
    asks_chance: bool = False
    following: Pixel | None = None  # a neighbour that is updated next


def draw(rng: Rng, level: Level) -> Scene:
    # Tossed first, so that neither "follow the majority" nor "trust the reading" pays.
    reading_wins = rng.chance(0.5)
    for _ in range(_TRIES):
        flips = images.noise(rng, _SIZE, 2 if level == "easy" else 3)
        reading = flipped(rng.pick(images.clean_images(_SIZE)), flips)
        current = reading if level == "easy" else flipped(reading, flips[:1])
        bias = images.bias(rng) if level == "hard" else 0
        denoiser = Denoiser(reading, *images.weights(rng, 0, 5), bias)
        pixel = rng.pick([*flips, *denoiser.neighbours[flips[0]]])
        vote = denoiser.vote(current, pixel)
        is_close = vote.neighbour_sum * vote.reading < 0 < abs(vote.value) <= _LARGEST_VOTE
        if is_close and (vote.new == vote.reading) == reading_wins:
            following = _least_settled(denoiser, current, pixel) if level == "hard" else None
            return Scene(denoiser, current, pixel, level != "easy", following)
    raise Rejected("the neighbours and the reading must pull different ways")


def _least_settled(denoiser: Denoiser, x: Image, pixel: Pixel) -> Pixel:
    """The neighbour whose vote is nearest to zero, where an update matters most."""
    return min(denoiser.neighbours[pixel], key=lambda own: abs(denoiser.vote(x, own).value))


def _vote_part(name: str, vote: Vote, stale: Vote) -> Exact:
    slips = {
        STALE_NEIGHBOURS: stale.value,
        **images.vote_slips(vote),
        VALUE_FOR_READING: vote.value + vote.weights.eta * (vote.old - vote.reading),
    }
    return Exact(name, vote.value, points=2, decimal=True, slips=slips)


def _update_parts(vote: Vote, asks_chance: bool) -> list[Ask[Any]]:
    asked = _vote_part("vote", vote, vote)
    majority = replace(vote, value=Fraction(vote.neighbour_sum))
    colour = Choice(
        "colour",
        _COLOURS[vote.new],
        options=tuple(_COLOURS.values()),
        aliases=_COLOUR_WORDS,
        slips={MAJORITY_ONLY: _COLOURS[majority.new], CLIMB_ENERGY: _COLOURS[-vote.new]},
        highest={"white": asked, "black": 0} if vote.value else {},
    )
    slips = {VOTE_IS_GAP: vote.flip_cost / 2, CLIMB_ENERGY: -vote.flip_cost}
    cost = Exact("cost", vote.flip_cost, decimal=True, slips=slips, follows=2 * vote.old * asked)
    if not asks_chance:
        return [asked, colour, cost]
    chance = Probability(
        "chance",
        vote.chance_of_white,
        slips={
            VOTE_IS_GAP: replace(vote, value=vote.value / 2).chance_of_white,
            CLIMB_ENERGY: replace(vote, value=-vote.value).chance_of_white,
        },
        follows=1 / (1 + exp(-2 * asked)),
    )
    return [asked, colour, cost, chance]


def pose(scene: Scene) -> Problem:
    denoiser, current, pixel = scene.denoiser, scene.current, scene.pixel
    vote, other = denoiser.vote(current, pixel), flipped(current, [pixel])
    updated = current if vote.new == vote.old else other
    parts, second = _update_parts(vote, scene.asks_chance), None
    if scene.following:
        require(scene.following != pixel, "the second update must be of another pixel")
        second, stale = (denoiser.vote(x, scene.following) for x in (updated, current))
        parts.append(_vote_part("next", second, stale))
    return Problem(
        parts,
        identity=(images.model_of(denoiser), current, pixel, scene.following),
        facts={
            "vote": vote,
            "second": second,
            "exponent": -2 * vote.value,
            "conflict": vote.neighbour_sum * vote.reading < 0,
            "bias_decides": (vote.value + denoiser.h) * vote.value <= 0,
            "before": denoiser.energy(current),
            "after": denoiser.energy(other),
        },
        figures={
            "reading": grid_figure(denoiser.reading, [pixel]),
            "current": grid_figure(current, [pixel]),
            "updated": grid_figure(updated, [scene.following or pixel]),
        },
        aims={"the two values must not tie": vote.value != 0},
    )


def recompute(scene: Scene) -> dict[str, object]:
    """From the energies of the two whole images."""
    denoiser, (r, c) = scene.denoiser, scene.pixel
    old = scene.current[r - 1][c - 1]
    x = {old: scene.current, -old: flipped(scene.current, [scene.pixel])}
    energy = {value: images.plain_energy(denoiser, own) for value, own in x.items()}
    new = min(energy, key=energy.__getitem__)
    return {
        "vote": (energy[-1] - energy[1]) / 2,
        "colour": _COLOURS[new],
        "cost": energy[-old] - energy[old],
        "chance": float_exp(-energy[1]) / sum(float_exp(-own) for own in energy.values()),
        "next": scene.following and images.plain_vote(denoiser, x[new], scene.following),
    }


FAMILY = Family(draw, pose, recompute)
