"""What a benchmark finds: a time, and its ratios to other times, with the bounds set for them."""

from math import inf
from typing import NamedTuple

MOST_GROWTH = 12  # in time, for ten times the input


class Ratio(NamedTuple):
    of: str
    value: float
    least: float = 0
    most: float = inf

    @property
    def is_met(self):
        return self.least <= self.value <= self.most

    def __str__(self):
        bound = f"at least {self.least:.3g}" if self.least else f"at most {self.most:.3g}"
        verdict = f" ({bound}{'' if self.is_met else ': MISSED'})"
        return f"{self.of} {self.value:.3g}{verdict if self.least or self.most < inf else ''}"


class Row(NamedTuple):
    label: str
    seconds: float
    ratios: list[Ratio]

    def __str__(self):
        places = 0 if self.seconds >= 0.1 else 1 if self.seconds >= 0.001 else 3
        time = f"{self.seconds * 1000:9,.{places}f} ms"
        return f"{self.label:<50}{time}   {'; '.join(map(str, self.ratios))}"


def against_rivals(label, seconds, least=()):
    """Our time comes first in `seconds`. Each rival's is given as a multiple of it."""
    (_, ours), *rivals = seconds.items()
    bounds = dict(least)
    return Row(label, ours, [Ratio(name, own / ours, bounds.get(name, 0)) for name, own in rivals])


def growth(label, small, large, *more):
    """The time for a large input, and its ratio to that for a tenth of it."""
    return Row(label, large, [Ratio("growth", large / small, most=MOST_GROWTH), *more])


def memory(megabytes):
    return Ratio("GB", megabytes / 1024, most=1)
