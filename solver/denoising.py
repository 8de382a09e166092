"""Denoising a black-and-white image by lowering its energy one pixel at a time.

Pixels are -1 (B) or +1 (W), and are named (row, column) from 1. With y the noisy reading,

    E(x) = h * sum of xi  -  beta * sum of xi xj  -  eta * sum of xi yi,

where each pair of the four neighbours counts once and nothing wraps around. So h > 0 favours B.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from pgmquiz.solver.closed_forms import ClosedForm, closed, symbolic
from pgmquiz.solver.errors import ModelError, QueryError
from pgmquiz.solver.exact import Numeric, exact
from pgmquiz.solver.inference.most_probable import most_probable
from pgmquiz.solver.models import RandomField

Image = tuple[tuple[int, ...], ...]
Pixel = tuple[int, int]
Picture = str | Sequence[Sequence[int]]

_SHADES = {"B": -1, "W": 1}


def image(picture: Picture) -> Image:
    """From rows of -1 and +1, or from text such as "WW/WB"."""
    if isinstance(picture, str):
        picture = [[_SHADES.get(c, 0) for c in row] for row in re.split(r"[/\s]+", picture.strip())]
    rows = tuple(map(tuple, picture))
    if len(set(map(len, rows))) != 1 or not rows[0] or not {*sum(rows, ())} <= {-1, 1}:
        raise ModelError("an image needs rows of equal length, each pixel B or W (-1 or +1)")
    return rows


@dataclass(frozen=True)
class Energy:
    pixel_sum: int
    pair_sum: int  # agreeing pairs of neighbours, less disagreeing ones
    reading_sum: int  # pixels that agree with the reading, less those that do not
    value: Fraction


@dataclass(frozen=True)
class Vote:
    """beta * neighbours + eta * reading - h. Its sign sets the pixel; at 0 the pixel stays."""

    pixel: Pixel
    neighbours: tuple[int, ...]
    reading: int
    old: int
    value: Fraction

    @property
    def new(self) -> int:
        return self.old if self.value == 0 else 1 if self.value > 0 else -1

    @property
    def energy_change(self) -> Fraction:
        return (self.old - self.new) * self.value


@dataclass(frozen=True)
class Frame:
    """The image just after one pixel has changed."""

    vote: Vote
    image: Image
    energy: Fraction


@dataclass(frozen=True)
class Sweep:
    before: Image
    changes: tuple[Vote, ...]
    after: Image
    energy: Fraction  # after the sweep

    @cached_property
    def frames(self) -> tuple[Frame, ...]:
        frames = []
        rows = list(map(list, self.before))
        energy = self.energy - sum(vote.energy_change for vote in self.changes)
        for vote in self.changes:
            rows[vote.pixel[0] - 1][vote.pixel[1] - 1] = vote.new
            energy += vote.energy_change
            frames.append(Frame(vote, tuple(map(tuple, rows)), energy))
        return tuple(frames)


class Denoiser:
    def __init__(
        self, reading: Picture, beta: Numeric = 1, eta: Numeric = "1.5", h: Numeric = 0
    ) -> None:
        self.reading = image(reading)
        self.beta, self.eta, self.h = exact(beta), exact(eta), exact(h)
        self.height, self.width = len(self.reading), len(self.reading[0])
        self.pixels = [(r, c) for r in range(1, self.height + 1) for c in range(1, self.width + 1)]
        self._votes = {
            (around, read): self.beta * around + self.eta * read - self.h
            for around in range(-4, 5)
            for read in (-1, 1)
        }

    def energy(self, picture: Picture) -> Energy:
        x = self._sized(picture)
        pixels = sum(map(sum, x))
        pairs = sum(_at(x, one) * _at(x, other) for one, other in self._pairs())
        readings = sum(_at(x, pixel) * _at(self.reading, pixel) for pixel in self.pixels)
        value = self.h * pixels - self.beta * pairs - self.eta * readings
        return Energy(pixels, pairs, readings, value)

    def odds(self, one: Picture, other: Picture) -> ClosedForm:
        """p(one | reading) / p(other | reading)."""
        return symbolic().exp(closed(self.energy(other).value - self.energy(one).value))

    def vote(self, picture: Picture, pixel: Pixel) -> Vote:
        if not self._inside(pixel):
            raise QueryError(f"the pixel {pixel} is outside the image; count from (1, 1)")
        return self._vote(self._sized(picture), pixel)

    def sweeps(self, start: Picture | None = None) -> tuple[Sweep, ...]:
        """Sweep row by row from the reading, using new values at once, until nothing changes.

        The last sweep, which changes nothing, is included. Each change lowers the energy, so
        this ends.
        """
        before = self.reading if start is None else self._sized(start)
        rows, energy = list(map(list, before)), self.energy(before).value
        sweeps: list[Sweep] = []
        while not sweeps or sweeps[-1].changes:
            changes = []
            for pixel in self.pixels:
                vote = self._vote(rows, pixel)
                if vote.new != vote.old:
                    rows[pixel[0] - 1][pixel[1] - 1] = vote.new
                    energy += vote.energy_change
                    changes.append(vote)
            sweeps.append(Sweep(before, tuple(changes), tuple(map(tuple, rows)), energy))
            before = sweeps[-1].after
        return tuple(sweeps)

    def lowest_energy(self) -> tuple[Image, ...]:
        """The most probable images, where sweeps need not end."""
        # 2^(-kE) ranks images as exp(-E) does, and for a suitable k it is rational.
        k = lcm(self.beta.denominator, self.eta.denominator, self.h.denominator)
        agree = Fraction(2) ** int(k * self.beta)
        potentials = [
            ([str(a), str(b)], [agree, 1 / agree, 1 / agree, agree]) for a, b in self._pairs()
        ]
        for pixel in self.pixels:
            white = Fraction(2) ** int(k * self._votes[0, _at(self.reading, pixel)])
            potentials.append(([str(pixel)], [1 / white, white]))
        field = RandomField(dict.fromkeys(map(str, self.pixels), tuple(_SHADES)), potentials)
        shades = ("".join(best.values()) for best in most_probable(field).assignments)
        return tuple(image("/".join(re.findall("." * self.width, flat))) for flat in shades)

    def _vote(self, x: Sequence[Sequence[int]], pixel: Pixel) -> Vote:
        r, c = pixel
        around = ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c))
        neighbours = tuple([_at(x, other) for other in around if self._inside(other)])
        read = _at(self.reading, pixel)
        return Vote(pixel, neighbours, read, _at(x, pixel), self._votes[sum(neighbours), read])

    def _pairs(self) -> Iterator[tuple[Pixel, Pixel]]:
        for r, c in self.pixels:
            yield from (
                ((r, c), next_) for next_ in ((r, c + 1), (r + 1, c)) if self._inside(next_)
            )

    def _inside(self, pixel: Pixel) -> bool:
        return 1 <= pixel[0] <= self.height and 1 <= pixel[1] <= self.width

    def _sized(self, picture: Picture) -> Image:
        x = image(picture)
        if (len(x), len(x[0])) != (self.height, self.width):
            raise QueryError(f"the image must be {self.height} by {self.width}, like the reading")
        return x


def _at(x: Sequence[Sequence[int]], pixel: Pixel) -> int:
    return x[pixel[0] - 1][pixel[1] - 1]
