"""Counts in which a class never had some value: drawn, or found in an instructor's table."""

from collections.abc import Sequence
from typing import NamedTuple

from pgmquiz.bank.classification import own_table
from pgmquiz.bank.classification.counts import Counts
from pgmquiz.bank.family import require
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.classes import Feature
from pgmquiz.grader.exercise import Level

_OWN_WIDTHS = {"easy": 2, "medium": 3, "hard": 4}
_OWN_TRIES = 30


class Zero(NamedTuple):
    """A value that a feature never had in a class. Both are numbered from 0."""

    label: int
    feature: int
    bit: str


def draw_zeros(
    rng: Rng, features: Sequence[Feature], classes: int, bits: Sequence[str]
) -> list[Zero]:
    """Each bit goes unseen in a class that it suits least. No two share a feature or a class."""
    zeros: list[Zero] = []
    for bit in bits:
        options = [
            Zero(label, index, bit)
            for index, feature in enumerate(features)
            for label, leaning in enumerate(feature.leaning[:classes])
            if leaning == (min if bit == "1" else max)(feature.leaning[:classes])
            and all(label != zero.label and index != zero.feature for zero in zeros)
        ]
        require(options, "each zero must rule out a class of its own")
        zeros.append(rng.pick(options))
    return zeros


def with_zeros(counts: Counts, zeros: Sequence[Zero]) -> Counts:
    ones = list(map(list, counts.ones))
    for label, feature, bit in zeros:
        ones[label][feature] = 0 if bit == "1" else counts.sizes[label]
    return Counts.of_bits(counts.sizes, ones)


def own_counts(rng: Rng, level: Level, own: Own) -> Counts:
    """Features with a zero count are sought, though a table need have none."""
    target = own_table.class_column(own)
    records = own_table.labelled_records(own, target)
    for _ in range(1 if own.asked(GIVEN) else _OWN_TRIES):
        features = own_table.features_to_classify(rng, own, target, _OWN_WIDTHS[level])
        if unseen_values(counts := own_table.counted(own, target, features, records)):
            break
    return counts


def unseen_values(counts: Counts, asked: str | None = None) -> list[tuple[str, str]]:
    """Each value of a feature that the asked class, or else some class, never had."""
    columns = counts.columns
    return [
        (feature, state)
        for label, own in zip(columns.labels, counts.values, strict=True)
        for (feature, states), seen in zip(columns.states.items(), own, strict=True)
        for state, count in zip(states, seen, strict=True)
        if not count and asked in (None, label)
    ]
