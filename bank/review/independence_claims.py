"""Claims about independence: of two nodes, given a blanket, and after an arrow is reversed."""

from dataclasses import dataclass
from itertools import combinations
from math import prod

from pgmquiz.bank.graphs import all_but, can_reverse, distant_pairs, with_reversed
from pgmquiz.bank.mistakes.concepts import EVERY_ARROW_MATTERS, REVERSAL_IS_FREE
from pgmquiz.bank.mistakes.independence import (
    CONDITIONAL_IMPLIES_MARGINAL,
    OMIT_COPARENTS,
)
from pgmquiz.bank.own.inference import MOST_WORLDS
from pgmquiz.bank.review.claim import Claim, Drawn, Grounds, happening, require_witness
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.directed import Dag, Nodes, in_order
from pgmquiz.solver.graphs.maps import independences
from pgmquiz.solver.graphs.separation import is_separated, separation
from pgmquiz.solver.graphs.separators import subsets
from pgmquiz.solver.inference.dependence import Cell, dependence, is_independent
from pgmquiz.solver.models import BayesNet

_FEW_NODES = 6  # with more, listing every independence is slow


def _witness(model: Drawn, left: str, right: str, given: Nodes) -> Cell:
    """The setting of the evidence at which the two are furthest from independent."""
    cells = dependence(model, [left], [right], given).cells
    usual = happening(model, [left, right])
    cell = max(cells, key=lambda c: (abs(c.joint - c.product), {**c.left, **c.right} == usual))
    require_witness(cell.joint, cell.product)
    return cell


@dataclass(frozen=True)
class Independent(Claim[Drawn]):
    left: str
    right: str
    given: Nodes = ()
    block = "independent"

    def topics(self) -> list[tuple[str, Nodes]]:
        return [(self.left, self.given), (self.right, self.given)]

    def holds(self, model: Drawn) -> bool:
        return is_separated(model.graph, [self.left], [self.right], self.given)

    def grounds(self, model: Drawn) -> Grounds:
        paths = separation(model.graph, [self.left], [self.right], self.given)
        witness = None if paths.value else _witness(model, self.left, self.right, self.given)
        mistake, lengths = trap(paths), [len(path.nodes) for path in paths.paths]
        if paths.directed and witness and not self.given and lengths == [3]:
            mistake = CONDITIONAL_IMPLIES_MARGINAL
        return Grounds({"paths": paths, "witness": witness}, mistake)

    def retest(self, model: Drawn) -> bool:
        return is_independent(model, [self.left], [self.right], self.given)


def look_alikes(rng: Rng, model: Drawn, size: int) -> list[tuple[Independent, Independent]]:
    """Pairs of claims about the same two nodes. The first of each has up to `size` nodes given.

    In a network the second adds a node, which may block a path or open one. In a field, where
    evidence can only block, it swaps a node for another.
    """
    graph, pairs = model.graph, []
    for left, right in distant_pairs(graph):
        others = all_but(graph, left, right)
        given = rng.sample(others, min(size, len(others) - 1))
        kept = given if isinstance(graph, Dag) else given[1:]
        first = Independent(left, right, in_order(given, others))
        seconds = (in_order([*kept, new], others) for new in others if new not in given)
        pairs += [(first, Independent(left, right, second)) for second in seconds]
    return pairs


@dataclass(frozen=True)
class Shielded(Claim[BayesNet]):
    """Given these nodes, which include its neighbours, a node is independent of all the rest."""

    node: str
    given: Nodes
    block = "shielded"

    @classmethod
    def candidates(cls, rng: Rng, model: BayesNet, subtle: bool) -> list[Shielded]:
        if prod(model.sizes.values()) > MOST_WORLDS:
            return []
        dag, claims = model.graph, []
        for node in dag.nodes:
            near = in_order(dag.neighbours[node], dag.nodes)
            sets = dict.fromkeys([near, markov_blanket(dag, node).value])
            claims += [cls(node, given) for given in sets if 0 < len(given) < len(dag.nodes) - 1]
        # In a graph without co-parents, every one of them would be true.
        return [] if all(claim.holds(model) for claim in claims) else claims

    def topics(self) -> list[tuple[str, Nodes]]:
        return [(self.node, self.given)]

    def _missing(self, model: BayesNet) -> list[str]:
        return [n for n in markov_blanket(model.graph, self.node).value if n not in self.given]

    def holds(self, model: BayesNet) -> bool:
        return not self._missing(model)

    def grounds(self, model: BayesNet) -> Grounds:
        missing = self._missing(model)
        witness = _witness(model, self.node, missing[0], self.given) if missing else None
        facts = {"blanket": markov_blanket(model.graph, self.node), "witness": witness}
        return Grounds(facts, OMIT_COPARENTS if missing else None)

    def retest(self, model: BayesNet) -> bool:
        rest = all_but(model.graph, self.node, *self.given)
        return is_independent(model, [self.node], rest, self.given)


@dataclass(frozen=True)
class Reversible(Claim[BayesNet]):
    """Reversing this arrow leaves the graph's independences as they are."""

    tail: str
    head: str
    block = "reversible"

    @classmethod
    def candidates(cls, rng: Rng, model: BayesNet, subtle: bool) -> list[Reversible]:
        return [cls(*arrow) for arrow in model.graph.edges if can_reverse(model.graph, arrow)]

    def _reversed(self, dag: Dag) -> Dag:
        return with_reversed(dag, (self.tail, self.head))

    def _unshared_parents(self, dag: Dag) -> Nodes:
        return in_order({self.tail, *dag.parents[self.tail]} ^ {*dag.parents[self.head]}, dag.nodes)

    def holds(self, model: BayesNet) -> bool:
        return not self._unshared_parents(model.graph)

    def grounds(self, model: BayesNet) -> Grounds:
        dag = model.graph
        if self.holds(model):
            return Grounds({"shared": dag.parents[self.tail]}, EVERY_ARROW_MATTERS)
        outsider = self._unshared_parents(dag)[0]
        makes = outsider in dag.parents[self.tail]
        middle, far = (self.tail, self.head) if makes else (self.head, self.tail)
        others = all_but(dag, outsider, far)
        given = next(own for own in subsets(others) if is_separated(dag, [outsider], [far], own))
        after = separation(self._reversed(dag), [outsider], [far], given)
        [path] = [path for path in after.open_paths if path.nodes == (outsider, middle, far)]
        return Grounds({"after": after, "path": path, "makes": makes}, REVERSAL_IS_FREE)

    def retest(self, model: BayesNet) -> bool:
        before, after = model.graph, self._reversed(model.graph)
        if len(before.nodes) <= _FEW_NODES:
            return independences(before) == independences(after)
        return _unjoined_parents(before) == _unjoined_parents(after)


def _unjoined_parents(dag: Dag) -> set[tuple[str, frozenset[str]]]:
    return {
        (node, frozenset(pair))
        for node, parents in dag.parents.items()
        for pair in combinations(parents, 2)
        if pair[0] not in dag.neighbours[pair[1]]
    }
