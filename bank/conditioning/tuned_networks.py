"""Three-node networks whose numbers are tuned to make an independence hold, or clearly fail."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from pgmquiz.bank.family import Rejected
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.models import BayesNet

_Parents = Mapping[str, str]  # a letter for each parent
# Each node's rows in tenths, by the values of its parents. Whole numbers keep the search quick.
_Tenths = dict[str, dict[tuple[int, ...], Sequence[int]]]

_FORK = {"Z": "", "X": "Z", "Y": "Z"}
_CHAIN = {"Z": "X", "X": "", "Y": "Z"}
_COLLIDER = {"Z": "XY", "X": "", "Y": ""}
_TRIANGLE = {"Z": "", "X": "Z", "Y": "ZX"}


class _Case(NamedTuple):
    """The marginal and the conditional verdict, and the graphs that can give them."""

    verdicts: tuple[bool, bool]
    binary: Sequence[_Parents]
    ternary: Sequence[_Parents]


# Each verdict holds in half of the cases. In a triangle, only the numbers can make one hold.
_CASES = (
    *[_Case((False, True), (_FORK, _CHAIN, _TRIANGLE), (_FORK, _TRIANGLE))] * 2,
    *[_Case((True, False), (_COLLIDER, _COLLIDER, _TRIANGLE), (_TRIANGLE,))] * 2,
    _Case((False, False), (_TRIANGLE,), (_TRIANGLE,)),
    _Case((True, True), (_FORK, _CHAIN, _COLLIDER), (_FORK,)),
)
_TRIES = 1_000


def network_for_verdicts(rng: Rng, size: int) -> BayesNet:
    """A network on binary X and Y, and on Z with `size` values."""
    # The verdicts are tossed first and numbers are found for them, so that they stay balanced.
    case = rng.pick(_CASES)
    parents = rng.pick(case.ternary if size == 3 else case.binary)
    sizes = {"Z": size, "X": 2, "Y": 2}
    for _ in range(_TRIES):
        tenths = _draw_tenths(rng, parents, sizes)
        if case.verdicts[0] and not _cancel_dependence(parents, tenths, size):
            continue
        # With three values, two dependences can cancel, so no table has to give the game away.
        is_plain = size == 3 and any(len(set(tenths[node].values())) == 1 for node in "XY")
        layers = _layers(parents, tenths, size)
        verdicts = _clear_verdict([_summed(layers)]), _clear_verdict(layers)
        if verdicts == case.verdicts and not is_plain:
            return _network(parents, tenths, sizes)
    raise Rejected("some tables must give the verdicts")


def _network(parents: _Parents, tenths: _Tenths, sizes: Mapping[str, int]) -> BayesNet:
    states = {node: tuple(map(str, range(size))) for node, size in sizes.items()}
    rows = {
        node: [[Fraction(tenth, 10) for tenth in row] for row in table.values()]
        for node, table in tenths.items()
    }
    return BayesNet(states, parents, rows)


def _draw_tenths(rng: Rng, parents: _Parents, sizes: Mapping[str, int]) -> _Tenths:
    tenths: _Tenths = {}
    for node, own in parents.items():
        settings = product(*(range(sizes[parent]) for parent in own))
        tenths[node] = {setting: _draw_row(rng, sizes[node]) for setting in settings}
    if parents == _TRIANGLE:
        for value in range(sizes["Z"]):
            if rng.chance(0.35):  # the arrow from X is idle at this value of Z
                tenths["Y"][value, 1] = tenths["Y"][value, 0]
    return tenths


def _draw_row(rng: Rng, size: int) -> Sequence[int]:
    if size == 2:
        ones = rng.between(1, 9)
        return 10 - ones, ones
    first, second = rng.between(2, 4), rng.between(2, 4)
    return first, second, 10 - first - second


def _cancel_dependence(parents: _Parents, tenths: _Tenths, size: int) -> bool:
    """Reset the last row of Y to make X and Y independent, if a whole number of tenths does."""
    table = tenths["Y"]
    last, drawn = list(table.items())[-1]
    ends = []
    for row in ((10, 0), (0, 10)):
        table[last] = row
        a, b, c, d = _summed(_layers(parents, tenths, size))
        ends.append(a * d - b * c)  # linear in the row, and 0 under independence
    low, high = ends
    ones = next((own for own in range(1, 10) if low * (10 - own) + high * own == 0), None)
    table[last] = drawn if low == high or ones is None else (10 - ones, ones)
    return ones is not None


def _layers(parents: _Parents, tenths: _Tenths, size: int) -> list[list[int]]:
    """The joint table of X and Y at each value of Z, in thousandths."""
    layers: list[list[int]] = [[] for _ in range(size)]
    for z, x, y in product(range(size), (0, 1), (0, 1)):
        at = {"Z": z, "X": x, "Y": y}
        entries = [tenths[n][tuple([at[p] for p in own])][at[n]] for n, own in parents.items()]
        layers[z].append(prod(entries))
    return layers


def _summed(layers: list[list[int]]) -> list[int]:
    return list(map(sum, zip(*layers, strict=True)))


def _clear_verdict(tables: list[list[int]]) -> bool | None:
    """Whether every table shows independence. None is a dependence too faint to ask about."""
    # In a two-by-two table, every cell is this far from the product of its marginals.
    gaps = [abs(a * d - b * c) / (a + b + c + d) ** 2 for a, b, c, d in tables]
    return None if any(0 < gap < 0.01 for gap in gaps) else not any(gaps)
