"""One draw from an instructor's model: its numbers, its records and its question."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import Any

from pgmquiz.bank.own.keys import Key
from pgmquiz.bank.own.material import Material
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.graphs.cliques import maximal_cliques
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.models import BayesNet, RandomField
from pgmquiz.solver.outlines import Row


class Own:
    """Each part is drawn when it is first read. A graph without numbers is given some."""

    def __init__(self, rng: Rng, material: Material, question: Mapping[str, Sequence[Any]]) -> None:
        self._rng, self.material = rng, material
        self._question = {name: rng.pick(choices) for name, choices in question.items()}
        self.graph, self.states = material.outline.graph, material.outline.states

    def asked[T](self, key: Key[T]) -> T | None:
        """What the file's question says, if it has this key."""
        return self._question.get(key.name)

    @property
    def has_fixed_numbers(self) -> bool:
        return self.material.outline.has_numbers and self.material.outline.is_fixed

    @property
    def dag(self) -> Dag:
        assert isinstance(self.graph, Dag)
        return self.graph

    @property
    def undirected(self) -> UndirectedGraph:
        assert isinstance(self.graph, UndirectedGraph)
        return self.graph

    @cached_property
    def net(self) -> BayesNet:
        outline = self.material.outline
        if not outline.has_numbers:
            borrowers = {node for group in outline.shared for node in group[1:]}
            tables = {node: self._any_table(node) for node in self.states if node not in borrowers}
            outline = replace(outline, tables=tables)
        net = outline.model(self._rng.pick)
        assert isinstance(net, BayesNet)
        return net

    @cached_property
    def field(self) -> RandomField:
        outline = self.material.outline
        if not outline.has_numbers:
            values = list(map(Fraction, range(1, 5)))
            scopes = maximal_cliques(self.undirected)
            potentials = [(scope, [values] * self._settings(scope)) for scope in scopes]
            outline = replace(outline, potentials=potentials)
        field = outline.model(self._rng.pick)
        assert isinstance(field, RandomField)
        return field

    @cached_property
    def records(self) -> list[Mapping[str, str]]:
        """In the order of the file."""
        data = self.material.data
        assert data is not None
        kept = self._rng.sample(range(len(data.records)), self._rng.pick(data.counts))
        return [data.records[index] for index in sorted(kept)]

    def _settings(self, nodes: Sequence[str]) -> int:
        return prod(len(self.states[node]) for node in nodes)

    def _any_table(self, node: str) -> list[list[Row]]:
        """In tenths, none of them 0. Rows differ while they can, so that every arrow matters."""
        width = len(self.states[node])
        whole = 10 if width < 5 else 100
        rows: list[Row] = []
        for _ in range(self._settings(self.dag.parents[node])):
            for _ in range(whole):
                cuts = [0, *sorted(self._rng.sample(range(1, whole), width - 1)), whole]
                if (row := [Fraction(b - a, whole) for a, b in pairwise(cuts)]) not in rows:
                    break
            rows.append(row)
        return [[row] for row in rows]
