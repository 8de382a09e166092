"""A mixture on an instructor's records: its class, its two-valued columns, and a start for EM."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import isclose

from pgmquiz.bank.family import require
from pgmquiz.bank.learning.mixtures import (
    HIDDEN,
    Mixture,
    Names,
    Pattern,
    screened,
    split,
    with_restart,
)
from pgmquiz.bank.learning.records import has_parents
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import Key, numbers
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.own.material import MISSING
from pgmquiz.bank.own.tables import CLASS_COLUMN, all_records, column_name
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes, numbered

SHARES, RATES = Key("shares", numbers), Key("rates", numbers)

_MOST_CLASSES, _MOST_PATTERNS = 4, 12


def class_and_children(own: Own) -> tuple[str, Nodes]:
    """The class is the column that is named, is a parent or has blanks, or else a new node."""
    records, columns = all_records(own), list(own.records[0])
    blank = [name for name in columns if any(row[name] == MISSING for row in records)]
    parents = [name for name in columns if own.dag.children[name]]
    hidden = own.asked(CLASS_COLUMN) or next(iter(parents or blank), None)
    hidden = hidden or spare_letters(columns, HIDDEN)[HIDDEN]
    children = tuple(name for name in columns if name != hidden)
    require(children, "some column besides the class must be observed")
    require(
        not has_parents(own) or all(own.dag.parents[name] == (hidden,) for name in children),
        "the class must be the only parent of every other column, as this is EM for a mixture; "
        "change `parents`, or leave it out",
    )
    called = column_name(own, hidden)
    for name in children:
        require(
            all(row[name] != MISSING for row in own.records),
            f"only the class may have blank cells, and it is taken to be {called}, so "
            f"{column_name(own, name)} must have none; fill them in, or name another `class`",
        )
    require(
        hidden not in columns or any(row[hidden] == MISSING for row in own.records),
        f"the class {called} must be blank in some record, or there is nothing for EM to estimate",
    )
    return hidden, children


def are_all_shared(own: Own, children: Nodes) -> bool:
    groups = own.material.outline.shared
    require(
        all(set(group) == set(children) for group in groups),
        "`same_as` must join all the observed columns in one table, or be left out",
    )
    return bool(groups)


def names_of(own: Own, hidden: str, values: Mapping[str, tuple[str, str]], tables: int) -> Names:
    """A class that is no column has as many states as the starting values call for, or two."""
    size = len(own.asked(SHARES) or ()) or len(own.asked(RATES) or ()) // tables
    classes = tuple(own.states.get(hidden) or numbered(size or 2, ""))
    require(
        2 <= len(classes) <= _MOST_CLASSES,
        f"there must be from 2 to {_MOST_CLASSES} classes, and there are {len(classes)}; list the "
        "class column's `states`, or give as many `shares`",
    )
    return Names(hidden, classes, tuple(values), tuple(values.values()))


def tally_of(own: Own, names: Names, in_any_order: bool = False) -> tuple[Pattern, ...]:
    """The unrecorded classes come first, and within them the ones."""
    counts: Counter[tuple[str, str]] = Counter()
    for row in own.records:
        bits = [str(v.index(row[x])) for x, v in zip(names.children, names.values, strict=True)]
        bits = sorted(bits, reverse=True) if in_any_order else bits
        counts[row.get(names.hidden, MISSING), "".join(bits)] += 1
    require(
        len(counts) <= _MOST_PATTERNS,
        f"at most {_MOST_PATTERNS} records must differ, as each is weighed by hand; choose fewer "
        "`columns`, or take a sample with a line such as records = 10",
    )
    return tuple(
        Pattern(bits, cases, label or None)
        for wanted in (MISSING, *names.classes)
        for (label, bits), cases in sorted(counts.items(), reverse=True)
        if label == wanted
    )


def started(
    rng: Rng, own: Own, names: Names, tally: tuple[Pattern, ...], tables: int, restarts: bool
) -> Mixture:
    """With the file's starting values, or drawn ones. A fixed start is given no second one."""
    size, shares, rates = len(names.classes), own.asked(SHARES), own.asked(RATES)
    is_drawn = shares is None or rates is None
    if shares is None:
        shares = _tenths(split(rng, 10, size, least=2))
    if rates is None:
        rates = _tenths([n for _ in range(tables) for n in rng.sample(range(2, 9), size)])
    require(
        len(shares) == size and sum(shares) == 1 and min(shares) > 0,
        f"`shares` must list {size} numbers above 0, one for each class, that sum to 1",
    )
    require(
        len(rates) == size * tables and all(0 < rate < 1 for rate in rates),
        f"`rates` must list {size * tables} numbers, one for each class"
        f"{' of each column in turn' * (tables > 1)}, and all above 0 and below 1",
    )
    by_table = tuple(rates[at : at + size] for at in range(0, len(rates), size))
    mixture = Mixture(shares, by_table, tally, names=names)
    if not is_drawn:
        return mixture
    return screened(_with_any_restart(rng, mixture) if restarts else mixture)


def _tenths(counts: Sequence[int]) -> tuple[Fraction, ...]:
    return tuple(Fraction(count, 10) for count in counts)


def _with_any_restart(rng: Rng, mixture: Mixture) -> Mixture:
    """On some data a symmetric start shows nothing, and the part is then left out."""
    other = with_restart(rng, mixture)
    if not all(0 < rate < 1 for rate in other.restart):
        return mixture
    again = other.restarted.update
    if mixture.has_labels:
        is_telling = not all(isclose(min(own), max(own)) for own in again.rates)
    else:
        is_telling = mixture.update.after - again.after >= 0.2
    return other if is_telling else mixture


def adapter(draw: Callable[[Rng, Level, Own], Mixture]) -> Adapter[Mixture]:
    return Adapter(draw, ["data"], settled_by=[SHARES, RATES], extras=[CLASS_COLUMN])
