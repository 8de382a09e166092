"""Denoising a black-and-white image by lowering its energy one pixel at a time.

Pixels are -1 (B) or +1 (W), and are named (row, column) from 1. With y the noisy reading,

    E(x) = h * sum of xi  -  beta * sum of xi xj  -  eta * sum of xi yi,

where each pair of the four neighbours counts once and nothing wraps around. So h > 0 favours B.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, pairwise, product
from operator import mul
from typing import NamedTuple

from pgmquiz.solver.closed_forms import Real, exp
from pgmquiz.solver.errors import ModelError, QueryError
from pgmquiz.solver.exact import Numeric, exact, over_one_denominator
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


def flipped(x: Image, pixels: Collection[Pixel]) -> Image:
    return tuple(
        tuple([-own if (r, c) in pixels else own for c, own in enumerate(row, start=1)])
        for r, row in enumerate(x, start=1)
    )


def differences(one: Image, other: Image) -> tuple[Pixel, ...]:
    """The pixels at which two images differ, row by row."""
    return tuple(
        (r, c)
        for r, rows in enumerate(zip(one, other, strict=True), start=1)
        for c, (left, right) in enumerate(zip(*rows, strict=True), start=1)
        if left != right
    )


@lru_cache(maxsize=16)
def grid_neighbours(height: int, width: int) -> Mapping[Pixel, tuple[Pixel, ...]]:
    """For each pixel, those above, to the left, to the right and below, where there is one."""
    pixels = dict.fromkeys(product(range(1, height + 1), range(1, width + 1)))
    return {
        (r, c): tuple(p for p in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)) if p in pixels)
        for r, c in pixels
    }


class Weights(NamedTuple):
    beta: Fraction
    eta: Fraction
    h: Fraction


class Tally(NamedTuple):
    """A sum of terms that are each +1 or -1."""

    plus: int
    minus: int

    @property
    def terms(self) -> int:
        return self.plus + self.minus

    @classmethod
    def of(cls, terms: int, total: int) -> Tally:
        return cls((terms + total) // 2, (terms - total) // 2)


@dataclass(frozen=True)
class Energy:
    pixel_sum: int
    pair_sum: int  # agreeing pairs of neighbours, less disagreeing ones
    reading_sum: int  # pixels that agree with the reading, less those that do not
    value: Fraction
    weights: Weights
    image: Image

    @property
    def shades(self) -> Tally:
        return Tally.of(sum(map(len, self.image)), self.pixel_sum)

    @property
    def readings(self) -> Tally:
        return Tally.of(sum(self.shades), self.reading_sum)

    @property
    def across(self) -> Tally:
        """The pairs that lie side by side."""
        return _tally_pairs(self.image)

    @property
    def down(self) -> Tally:
        return _tally_pairs(tuple(zip(*self.image, strict=True)))

    @property
    def pairs(self) -> Tally:
        return Tally.of(sum(self.across) + sum(self.down), self.pair_sum)


def _tally_pairs(lines: Image) -> Tally:
    products = [one * other for line in lines for one, other in pairwise(line)]
    return Tally.of(len(products), sum(products))


@dataclass(frozen=True)
class Vote:
    """beta * neighbours + eta * reading - h. Its sign sets the pixel; at 0 the pixel stays."""

    pixel: Pixel
    neighbours: tuple[int, ...]
    reading: int
    old: int
    value: Fraction
    weights: Weights

    @property
    def neighbour_sum(self) -> int:
        return sum(self.neighbours)

    @property
    def new(self) -> int:
        return -self.old if self.old * self.value.numerator < 0 else self.old

    @property
    def energy_change(self) -> Fraction:
        return (self.old - self.new) * self.value

    @property
    def flip_cost(self) -> Fraction:
        """The change of energy if the pixel took its other value, whether or not it should."""
        return 2 * self.old * self.value

    @property
    def chance_of_white(self) -> Real:
        """The probability of +1, given the reading and every other pixel."""
        return 1 / (1 + exp(-2 * self.value))

    @property
    def is_contested(self) -> bool:
        """Whether any term of the vote is against the old value. If none is, the pixel stays."""
        beta, eta, h = (own.numerator for own in self.weights)  # only the signs matter
        pulls = (beta * self.neighbour_sum, eta * self.reading, -h)
        return min(pulls) < 0 if self.old > 0 else max(pulls) > 0


@dataclass(frozen=True)
class Frame:
    """The image just after one pixel has changed."""

    vote: Vote
    image: Image
    energy: Fraction


@dataclass(frozen=True)
class Sweep:
    denoiser: Denoiser = field(compare=False, repr=False)
    before: Image
    changed: tuple[Pixel, ...]
    after: Image

    @cached_property
    def energy(self) -> Fraction:
        """After the sweep."""
        return self.denoiser.energy(self.after).value

    @cached_property
    def votes(self) -> tuple[Vote, ...]:
        """The vote of every pixel, as the sweep reached it."""
        rows, votes = list(map(list, self.before)), []
        for r, c in self.denoiser.pixels:
            votes.append(self.denoiser._vote(rows, (r, c)))
            rows[r - 1][c - 1] = self.after[r - 1][c - 1]
        return tuple(votes)

    @cached_property
    def changes(self) -> tuple[Vote, ...]:
        return tuple(vote for vote in self.votes if vote.pixel in self.changed)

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
        self.weights = Weights(self.beta, self.eta, self.h)
        self.height, self.width = len(self.reading), len(self.reading[0])
        self.neighbours = grid_neighbours(self.height, self.width)
        self.pixels = list(self.neighbours)
        # In whole multiples of one unit, which is much quicker than fractions.
        self._whole, self._scale = over_one_denominator(self.weights)
        self._votes = _vote_table(*self._whole)

    def energy(self, picture: Picture) -> Energy:
        x = self._sized(picture)
        pixels = sum(map(sum, x))
        pairs = sum(
            [sum(map(mul, line, line[1:], strict=False)) for line in (*x, *zip(*x, strict=True))]
        )
        readings = sum(map(mul, chain(*x), chain(*self.reading), strict=True))
        beta, eta, h = self._whole
        value = Fraction(h * pixels - beta * pairs - eta * readings, self._scale)
        return Energy(pixels, pairs, readings, value, self.weights, x)

    def odds(self, one: Picture, other: Picture) -> Real:
        """p(one | reading) / p(other | reading)."""
        return exp(self.energy(other).value - self.energy(one).value)

    def vote(self, picture: Picture, pixel: Pixel) -> Vote:
        if not self._inside(pixel):
            raise QueryError(f"the pixel {pixel} is outside the image; count from (1, 1)")
        return self._vote(self._sized(picture), pixel)

    def sweeps(self, start: Picture | None = None) -> tuple[Sweep, ...]:
        """Sweep row by row from the reading, using new values at once, until nothing changes.

        The last sweep, which changes nothing, is included. Each change lowers the energy, so
        this ends.
        """
        sweeps = [self._sweep(self.reading if start is None else self._sized(start))]
        while sweeps[-1].changed:
            sweeps.append(self._sweep(sweeps[-1].after))
        return tuple(sweeps)

    def _sweep(self, before: Image) -> Sweep:
        # A border of zeros gives every pixel four neighbours, and the place that its name says.
        border = [0] * (self.width + 2)
        x, changed = [border, *([0, *row, 0] for row in before), border], []
        for (r, c), read in zip(self.pixels, chain(*self.reading), strict=True):
            around = x[r - 1][c] + x[r][c - 1] + x[r][c + 1] + x[r + 1][c]
            if self._votes[around, read] * x[r][c] < 0:
                x[r][c] = -x[r][c]
                changed.append((r, c))
        return Sweep(self, before, tuple(changed), flipped(before, changed) if changed else before)

    def lowest_energy(self) -> tuple[Image, ...]:
        """The most probable images, where sweeps need not end."""
        # With E in whole units, 2^-E ranks images as exp(-E) does, and it is rational.
        agree = Fraction(2) ** self._whole[0]
        potentials = [
            ([str(a), str(b)], [agree, 1 / agree, 1 / agree, agree]) for a, b in self._pairs()
        ]
        for pixel in self.pixels:
            white = Fraction(2) ** self._votes[0, _at(self.reading, pixel)]
            potentials.append(([str(pixel)], [1 / white, white]))
        model = RandomField(dict.fromkeys(map(str, self.pixels), tuple(_SHADES)), potentials)
        shades = ("".join(best.values()) for best in most_probable(model).assignments)
        return tuple(image("/".join(re.findall("." * self.width, flat))) for flat in shades)

    def _vote(self, x: Sequence[Sequence[int]], pixel: Pixel) -> Vote:
        neighbours = tuple([x[r - 1][c - 1] for r, c in self.neighbours[pixel]])
        read = _at(self.reading, pixel)
        value = Fraction(self._votes[sum(neighbours), read], self._scale)
        return Vote(pixel, neighbours, read, _at(x, pixel), value, self.weights)

    def _pairs(self) -> Iterator[tuple[Pixel, Pixel]]:
        for pixel, around in self.neighbours.items():
            yield from ((pixel, other) for other in around if other > pixel)

    def _inside(self, pixel: Pixel) -> bool:
        return 1 <= pixel[0] <= self.height and 1 <= pixel[1] <= self.width

    def _sized(self, picture: Picture) -> Image:
        x = image(picture)
        if (len(x), len(x[0])) != (self.height, self.width):
            raise QueryError(f"the image must be {self.height} by {self.width}, like the reading")
        return x


@lru_cache(maxsize=256)
def _vote_table(beta: int, eta: int, h: int) -> dict[tuple[int, int], int]:
    """The vote for each sum of neighbours and each reading."""
    return {(n, read): beta * n + eta * read - h for n in range(-4, 5) for read in (-1, 1)}


def _at(x: Sequence[Sequence[int]], pixel: Pixel) -> int:
    return x[pixel[0] - 1][pixel[1] - 1]
