"""Partial credit, built so that listing everything, or one thing everywhere, earns nothing."""

from collections.abc import Iterable, Sequence, Set
from fractions import Fraction
from typing import TypeVar

T = TypeVar("T")


def total_points(points: Iterable[float]) -> float:
    """Rounded, so that ten tenths of a point make one."""
    return round(sum(points), 6)


def set_credit(given: Set[T], key: Set[T], possible: int | None) -> float:
    """The share of the key that was found, less a penalty for each wrong member.

    `possible` counts all that could have been listed. If it is unknown, any wrong member might
    be the only one there is, and costs everything.
    """
    wrong = len(given - key)
    others = wrong if possible is None else possible - len(key)
    if not key:
        return 0.0
    penalty = float(wrong * wrong_member_cost(len(key), others))
    return max(len(given & key) / len(key) - penalty, 0.0)


def wrong_member_cost(right: int, others: int) -> Fraction:
    return Fraction(1, max(min(right, others), 1))


def entry_credit(given: Sequence[object], right: Sequence[bool]) -> float:
    """The share of the entries that are right."""
    return sum(right) / len(right) if len(set(given)) > 1 else 0.0
