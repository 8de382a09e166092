"""What a plate diagram stands for: its copies, its arrows and its joint distribution."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.stories.plates import Variable
from pgmquiz.grader.figures import GraphFigure
from pgmquiz.solver.graphs.directed import Dag

Sizes = Mapping[str, int]  # by a plate's index

SIZE_OF = {"i": "N", "j": "M", "k": "K"}
_ROW_HEIGHT = 1.2  # room for a plate's label


class Conditional(NamedTuple):
    """The factor of one copy of `child`. It is written inside the products over `plates`."""

    child: Variable
    parents: tuple[Variable, ...]
    plates: str


class Bracket(NamedTuple):
    """A product over one index, or the whole formula if that is empty."""

    index_letter: str
    factors: list[Conditional]
    inner: list[Bracket]


def conditionals(variables: Sequence[Variable]) -> list[Conditional]:
    """One for each random variable. Constants are left out."""
    random = {own.name: own for own in variables if own.kind != "fixed"}
    return [
        Conditional(own, tuple(random[n] for n in own.parents.split() if n in random), own.plates)
        for own in random.values()
    ]


def bracketed(factors: Sequence[Conditional], path: str = "") -> Bracket:
    deeper = [own.plates for own in factors if own.plates.startswith(path) and own.plates != path]
    indexes = dict.fromkeys(plates[len(path)] for plates in deeper)
    here = [own for own in factors if own.plates == path]
    return Bracket(path[-1:], here, [bracketed(factors, path + index) for index in indexes])


def settings(plates: Iterable[str], sizes: Sizes) -> Iterator[dict[str, int]]:
    indexes = list(plates)
    for numbers in product(*(range(1, sizes[index] + 1) for index in indexes)):
        yield dict(zip(indexes, numbers, strict=True))


def copies(variable: Variable, sizes: Sizes, fixed: Mapping[str, int]) -> list[str]:
    """The names of those copies whose indices agree with `fixed`."""
    ranges = ([fixed[i]] if i in fixed else range(1, sizes[i] + 1) for i in variable.plates)
    return [variable.letter + ",".join(map(str, own)) for own in product(*ranges)]


def written_out(factors: Iterable[Conditional], sizes: Sizes) -> list[tuple[str, list[str]]]:
    """Each factor as often as its products repeat it, as a node and its parents."""
    found = []
    for child, parents, plates in factors:
        for setting in settings(plates, sizes):
            own = {index: setting[index] for index in child.plates}
            sources = [name for parent in parents for name in copies(parent, sizes, own)]
            found.append((copies(child, sizes, own)[0], sources))
    return found


def unrolled(factors: Iterable[Conditional], sizes: Sizes) -> Dag:
    return Dag(dict(written_out(factors, sizes)))


def plate_figure(variables: Sequence[Variable]) -> GraphFigure:
    names = [own.name for own in variables]
    return graph_figure(
        Dag({own.name: [n for n in own.parents.split() if n in names] for own in variables}),
        observed=[own.name for own in variables if own.kind == "seen"],
        at={own.name: (own.at[0], own.at[1] * _ROW_HEIGHT) for own in variables},
        shapes={own.name: "plain" for own in variables if own.kind == "fixed"},
        plates={
            size: inside
            for index, size in SIZE_OF.items()
            if (inside := [own.name for own in variables if index in own.plates])
        },
    )
