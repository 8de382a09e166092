"""Which families there are. A family's code is imported only when it is used."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pgmquiz.bank.family import Family
    from pgmquiz.grader.exercise import Level, Mode

LEVELS: "tuple[Level, ...]" = ("easy", "medium", "hard")
MODES: "tuple[Mode, ...]" = ("worked", "explain", "find-error", "bare")


class Entry(NamedTuple):
    id: str
    topic: str
    title: str
    levels: "tuple[Level, ...]" = LEVELS

    @property
    def path(self) -> str:
        """Where the family is, under both bank/ and templates/."""
        return f"{self.topic}/{self.id.replace('-', '_')}"

    def load(self) -> "Family[Any]":
        family: Family[Any] = import_module(f"pgmquiz.bank.{self.path.replace('/', '.')}").FAMILY
        return family


_ENTRIES = (
    Entry("count-parameters", "directed", "Counting the parameters of a network"),
    Entry("explaining-away", "conditioning", "Explaining away"),
    Entry("d-separation", "separation", "Reading independence from a graph"),
    Entry("naive-bayes", "classification", "Fitting and using naive Bayes"),
    Entry("partition-function", "undirected", "The partition function of a random field"),
)


def families() -> tuple[Entry, ...]:
    """Every family, in the order of a course."""
    return _ENTRIES


def select(names: Iterable[str]) -> list[Entry]:
    """The families with these ids or topics, or "all", each once. Raises KeyError otherwise."""
    chosen = []
    for name in names:
        matches = [entry for entry in _ENTRIES if name in (entry.id, entry.topic, "all")]
        if not matches:
            raise KeyError(name)
        chosen += matches
    return list(dict.fromkeys(chosen))
