"""Complete data on a rating and its causes, for the families that count."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.ratings import RatingStory
from pgmquiz.grader.figures import Figure
from pgmquiz.solver.graphs.directed import Dag, Nodes, numbered
from pgmquiz.solver.models import BINARY, Event, States

RATING = "R"
PAIRS = ("00", "01", "10", "11")  # the settings of two causes


@dataclass(frozen=True)
class Ratings:
    """A record has a digit for each cause, then a rating up to `scale` from each judge."""

    story: RatingStory
    scale: int
    records: tuple[str, ...]
    judges: int = field(default=1, kw_only=True)

    @property
    def causes(self) -> Nodes:
        return tuple(own.node for own in self.story.causes[: len(self.records[0]) - self.judges])

    @property
    def ratings(self) -> Nodes:
        return (RATING,) if self.judges == 1 else numbered(self.judges, RATING)

    @cached_property
    def graph(self) -> Dag:
        return Dag({**dict.fromkeys(self.causes, ()), **dict.fromkeys(self.ratings, self.causes)})

    @property
    def states(self) -> States:
        values = numbered(self.scale, "")
        return dict.fromkeys(self.causes, BINARY) | dict.fromkeys(self.ratings, values)

    @cached_property
    def rows(self) -> list[Event]:
        nodes = self.causes + self.ratings
        return [dict(zip(nodes, record, strict=True)) for record in self.records]

    @property
    def counts(self) -> Hashable:
        """The data without its order or its story."""
        return self.scale, tuple(sorted(self.records))

    @property
    def figure(self) -> Figure:
        at = {
            node: (place - (len(layer) - 1) / 2, 0.9 * depth)
            for depth, layer in enumerate((self.causes, self.ratings))
            for place, node in enumerate(layer)
        }
        return graph_figure(self.graph, at=at)

    def event(self, digits: str) -> Event:
        """The states of the first nodes, from the start of a record."""
        return dict(zip(self.causes + self.ratings, digits, strict=False))


def draw_records(rng: Rng, settings: Sequence[str], scale: int, judges: int = 1) -> tuple[str, ...]:
    """A record for each setting of the causes, in a random order."""

    def rating(setting: str) -> str:
        lift = 0.3 + 0.4 * setting.count("1") / len(setting) if setting else 0.55
        return str(1 + sum(rng.chance(lift) for _ in range(scale - 1)))

    return tuple(
        own + "".join(rating(own) for _ in range(judges)) for own in rng.shuffled(settings)
    )
