"""Sequences from a hidden Markov model, with their states recorded."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pgmquiz.bank.family import require
from pgmquiz.bank.figures import graph_figure, hmm_positions
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories import sequences
from pgmquiz.grader.figures import Figure
from pgmquiz.solver.graphs.directed import Dag, Nodes
from pgmquiz.solver.inference.hmm import hmm_graph
from pgmquiz.solver.models import Event, States

Path = tuple[tuple[str, str], ...]  # a state and its reading at each step


@dataclass(frozen=True)
class Paths:
    """Sequences of equal length, with the states recorded as well as the readings."""

    story: sequences.SequenceStory
    hidden: Nodes
    symbols: Nodes
    paths: tuple[Path, ...]

    @cached_property
    def graph(self) -> Dag:
        return hmm_graph(len(self.paths[0]))

    @cached_property
    def states(self) -> States:
        return {node: self.hidden if node[0] == "Z" else self.symbols for node in self.graph.nodes}

    @cached_property
    def rows(self) -> list[Event]:
        return list(map(_event, self.paths))

    @cached_property
    def endings(self) -> Counter[str]:
        """How many sequences end in each state."""
        return Counter(path[-1][0] for path in self.paths)

    @property
    def figure(self) -> Figure:
        return graph_figure(self.graph, at=hmm_positions(len(self.paths[0])))


def _event(path: Path) -> Event:
    return {
        f"{n}{t}": own for t, step in enumerate(path, 1) for n, own in zip("ZX", step, strict=True)
    }


def draw_paths(rng: Rng, kinds: int) -> Paths:
    story = rng.pick(sequences.STORIES)
    hidden, symbols = story.some_states(kinds), story.some_symbols(kinds)
    drawn = tuple(_path(rng, hidden, symbols) for _ in range(kinds + 1))
    return Paths(story, hidden, symbols, drawn)


def new_path(rng: Rng, data: Paths) -> Event:
    """Three steps, each of which was seen."""
    moves = [(own[t][0], own[t + 1]) for own in data.paths for t in range(len(own) - 1)]
    new = [rng.pick(data.paths)[0]]
    for _ in range(2):
        onward = [step for state, step in moves if state == new[-1][0]]
        require(onward, "every state must be left")
        new.append(rng.pick(onward))
    return _event(tuple(new))


def _path(rng: Rng, hidden: Nodes, symbols: Nodes) -> Path:
    """A state tends to last, and to give the reading in the same place of the scale."""
    places = range(len(hidden))
    state, steps = rng.pick(places), []
    for _ in range(5):
        near = [own for own in places if abs(own - state) == 1]
        steps.append((hidden[state], symbols[state if rng.chance(0.72) else rng.pick(near)]))
        state = state if rng.chance(0.35) else rng.pick(places)
    return tuple(steps)
