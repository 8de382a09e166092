"""Denoising by sweeps: each change lowers the energy, until no single pixel can."""

from dataclasses import dataclass, replace
from typing import Any

from pgmquiz.bank.denoising import images
from pgmquiz.bank.family import Family, Problem, Rejected
from pgmquiz.bank.figures import grid_figure
from pgmquiz.bank.mistakes.denoising import (
    IDLE_SWEEP_UNCOUNTED,
    LOCAL_IS_GLOBAL,
    MAJORITY_ONLY,
    STALE_NEIGHBOURS,
)
from pgmquiz.bank.parts import Ask, Count, Exact, Grid, YesNo
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.working import Working
from pgmquiz.bank.working.votes import find_energy, sweep_once
from pgmquiz.grader.exercise import Level
from pgmquiz.grader.figures import Figure
from pgmquiz.solver.denoising import Denoiser, Image, Pixel, Sweep, Vote, differences, flipped

PARTS = ("start", "vote", "first", "final", "count", "end", "guarantee")

_ASKED = {
    "easy": ("start", "vote", "final", "end"),
    "medium": ("start", "vote", "first", "count", "end"),
    "hard": ("start", "vote", "first", "final", "end", "guarantee"),
}
_SIZES = {"easy": (4, 4), "medium": (4, 5), "hard": (5, 5)}
_CHANGES = {"easy": (2,), "medium": (3, 4), "hard": (3, 4, 5)}
_TRIES = 200


@dataclass(frozen=True)
class Scene:
    denoiser: Denoiser
    pixel: Pixel = (1, 1)  # whose vote in the first sweep is asked for
    clean: Image | None = None  # the picture before the noise, which only the solution shows
    asked: tuple[str, ...] = PARTS


def draw(rng: Rng, level: Level) -> Scene:
    # The number of sweeps is tossed first, so that it cannot be guessed where it is asked for.
    count = {"easy": 2, "medium": rng.between(2, 3), "hard": 3}[level]
    size, weights = _SIZES[level], images.weights(rng, 1, 2)
    for _ in range(_TRIES):
        clean = rng.pick(images.clean_images(size))
        denoiser = Denoiser(flipped(clean, _noise(rng, clean, level)), *weights)
        sweeps = denoiser.sweeps()
        if len(sweeps) != count or sum(len(own.changed) for own in sweeps) not in _CHANGES[level]:
            continue
        if not _ends_well(denoiser, sweeps[-1], clean, level):
            continue
        if votes := _telling_votes(denoiser, sweeps[0], level):
            return Scene(denoiser, rng.pick(votes).pixel, clean, _ASKED[level])
    raise Rejected("the sweeps must be short, and show what the level is about")


def _noise(rng: Rng, clean: Image, level: Level) -> list[Pixel]:
    size = _SIZES[level]
    if level == "easy":
        return images.noise(rng, size, 2)
    traps = images.traps(clean) if level == "hard" else []
    return [*images.pincer(rng, size), *(rng.pick(traps) if traps else images.noise(rng, size, 1))]


def _telling_votes(denoiser: Denoiser, first: Sweep, level: Level) -> list[Vote]:
    """Votes that are in doubt. Beyond easy, an earlier change in the sweep has altered them."""
    votes = [vote for vote in first.votes if vote.is_contested]
    if level == "easy":
        return votes
    return [vote for vote in votes if vote != denoiser.vote(denoiser.reading, vote.pixel)]


def _ends_well(denoiser: Denoiser, last: Sweep, clean: Image, level: Level) -> bool:
    """Close to the clean picture; at hard, stuck above it."""
    errors = len(differences(last.after, clean))
    if level == "hard":
        return errors <= 3 and denoiser.energy(clean).value < last.energy
    return errors <= (0 if level == "easy" else 1)


def _parts(scene: Scene, sweeps: tuple[Sweep, ...]) -> list[Ask[Any]]:
    denoiser, y, first, last = scene.denoiser, scene.denoiser.reading, sweeps[0], sweeps[-1]
    stale = {pixel: denoiser.vote(y, pixel) for pixel in denoiser.pixels}
    at_once = flipped(y, [pixel for pixel, own in stale.items() if own.new != own.old])
    deaf = Denoiser(y, denoiser.beta, 0, denoiser.h).sweeps()
    vote = first.votes[denoiser.pixels.index(scene.pixel)]
    vote_slips = {STALE_NEIGHBOURS: stale[scene.pixel].value, **images.vote_slips(vote)}
    moved = [n for n in first.changed if n < vote.pixel and n in denoiser.neighbours[vote.pixel]]
    first_slips = {STALE_NEIGHBOURS: at_once, MAJORITY_ONLY: deaf[0].after}
    start = images.energy_part("start", denoiser.energy(y))
    end = images.energy_part("end", denoiser.energy(last.after))
    parts: list[Ask[Any]] = [
        start,
        Exact(
            "vote", vote.value, decimal=True, slips=vote_slips, facts={"vote": vote, "moved": moved}
        ),
        Grid("first", first.after, start=y, points=2, slips=first_slips),
        Grid("final", last.after, start=y, points=2, slips={MAJORITY_ONLY: deaf[-1].after}),
        Count("count", len(sweeps), slips={IDLE_SWEEP_UNCOUNTED: len(sweeps) - 1}),
        replace(end, points=1, block=None, follows=start + (last.energy - start.value)),
        YesNo("guarantee", False, mistakes={LOCAL_IS_GLOBAL: True}),
    ]
    return [part for part in parts if part.id in scene.asked]


def pose(scene: Scene) -> Problem:
    denoiser, sweeps = scene.denoiser, scene.denoiser.sweeps()
    final = sweeps[-1].after
    errors = differences(final, scene.clean or final)
    figures: dict[str, Figure] = {
        "reading": grid_figure(denoiser.reading),
        "clean": grid_figure(scene.clean or final, errors),
    }
    for number, sweep in enumerate(sweeps, start=1):
        for step, frame in enumerate(sweep.frames, start=1):
            figures[f"frame-{number}-{step}"] = grid_figure(frame.image, [frame.vote.pixel])
    return Problem(
        _parts(scene, sweeps),
        identity=images.model_of(denoiser),
        facts={
            "sweeps": sweeps,
            "changes": [vote for sweep in sweeps for vote in sweep.changes],
            "start": denoiser.energy(denoiser.reading),
            "end": denoiser.energy(final),
            "original": denoiser.energy(scene.clean or final),
            "errors": errors,
        },
        figures=figures,
    )


def recompute(scene: Scene) -> dict[str, object]:
    """Without votes: try each flip, and keep it if the energy of the whole image falls."""
    denoiser, x = scene.denoiser, scene.denoiser.reading
    start = energy = images.plain_energy(denoiser, x)
    history, vote = [x], None
    while len(history) == 1 or history[-1] != history[-2]:
        for pixel in denoiser.pixels:
            if pixel == scene.pixel and vote is None:
                vote = images.plain_vote(denoiser, x, pixel)
            trial = flipped(x, [pixel])
            if (own := images.plain_energy(denoiser, trial)) < energy:
                x, energy = trial, own
        history.append(x)
    keys = (start, vote, history[1], x, len(history) - 1, energy, False)
    return dict(zip(PARTS, keys, strict=True))


def walk(scene: Scene, problem: Problem, working: Working) -> dict[str, object]:
    start = find_energy(working, problem.facts["start"])
    # Where the first sweep is not asked for, it is the only one that changes anything.
    swept = "first" if "first" in scene.asked else "final"
    return {"start": start, swept: sweep_once(working, scene.denoiser)}


FAMILY = Family(draw, pose, recompute, walk=walk)
