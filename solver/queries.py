"""Answering a question that is written as text. docs/solving.md lists the forms."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import product
from math import prod
from typing import Any

from pgmquiz.solver.closed_forms import closed
from pgmquiz.solver.errors import QueryError, suggest
from pgmquiz.solver.graphs.blankets import markov_blanket
from pgmquiz.solver.graphs.cliques import SINGLES_COUNT, cliques, maximal_cliques
from pgmquiz.solver.graphs.directed import Dag, Nodes
from pgmquiz.solver.graphs.factorization import factor_graph, factorization
from pgmquiz.solver.graphs.parameters import count_parameters
from pgmquiz.solver.graphs.separation import is_separated, separation
from pgmquiz.solver.graphs.separators import minimal_separators
from pgmquiz.solver.graphs.undirected import UndirectedGraph, moral_graph
from pgmquiz.solver.inference import elimination
from pgmquiz.solver.inference.dependence import dependence, is_independent
from pgmquiz.solver.inference.elimination import Order
from pgmquiz.solver.inference.enumeration import weight_table
from pgmquiz.solver.inference.most_probable import most_probable
from pgmquiz.solver.inference.ordering import order_cost
from pgmquiz.solver.models import AnyModel, BayesNet, Event, RandomField, Skeleton, Variables
from pgmquiz.solver.questions import plain, read_event, read_nodes, read_sides, split_given

# Up to this many worlds, the working is a table of them. Beyond it, it is an elimination.
SHORT_TABLE = 16


class Answer:
    """`value` is exact. `trace` is the working behind it, and is built when it is first read."""

    question = ""

    def __init__(
        self, kind: str, model: AnyModel, value: Any, work: Callable[[], Any], **asked: Any
    ) -> None:
        self.kind = kind
        self.model = model
        self.value = value
        self.asked = asked  # the pieces of the question, such as `query` and `given`
        self._work = work

    def __repr__(self) -> str:
        return f"<Answer to {self.question}>"

    @cached_property
    def trace(self) -> Any:
        return self._work()


def solve(model: AnyModel, question: str, *, order: Order = None) -> Answer:
    """Answer a question such as "P(L=1 | F=1)", "Z", "A _|_ B | C" or "blanket(C)".

    `order` is the elimination order that the working of a probability or of Z follows:
    "min-degree", "min-fill" or a list of nodes.
    """
    if not isinstance(model, Variables):
        raise TypeError("the model must come from load_model, BayesNet or RandomField")
    text = plain(question)
    if "_|_" in text and order is None:
        answer = _separated(model, text, "_|_")
    else:
        answer = _by_name(model, text, order)
    answer.question = text
    return answer


def _by_name(model: AnyModel, text: str, order: Order) -> Answer:
    name, bracket, inside = text.partition("(")
    if bracket and not inside.endswith(")"):
        raise QueryError(f"the bracket in '{text}' is never closed")
    name, inside = name.strip().casefold(), inside[:-1]
    if name in _BY_ELIMINATION:
        return _BY_ELIMINATION[name](_with_tables(model), inside, order)
    if order is not None:
        raise QueryError("an elimination order goes only with P(...) or Z")
    if name in _WITH_ARGUMENTS:
        return _WITH_ARGUMENTS[name](model, inside)
    if name in _PLAIN and not inside:
        return _PLAIN[name](model)
    hint = suggest(name, [*_BY_ELIMINATION, *_WITH_ARGUMENTS, *_PLAIN])
    raise QueryError(f"'{text}' is not a question such as P(A=1 | B=0) or A _|_ B | C; {hint}")


def _with_tables(model: AnyModel) -> BayesNet | RandomField:
    if isinstance(model, Skeleton):
        raise QueryError("this question needs numbers, and the model is a graph without tables")
    return model


def _directed(model: AnyModel, what: str) -> Dag:
    if not isinstance(model.graph, Dag):
        raise QueryError(f"only a directed graph has {what}")
    return model.graph


def _undirected(model: AnyModel) -> UndirectedGraph:
    return moral_graph(model.graph) if isinstance(model.graph, Dag) else model.graph


def _working(model: BayesNet | RandomField, asked: Nodes, given: Event, order: Order) -> Any:
    """A table of worlds if that is short and no order is asked for, or else an elimination."""
    used = {node for factor in model.relevant([*asked, *given]) for node in factor.scope}
    if order is None and prod([model.sizes[node] for node in used - {*given}]) <= SHORT_TABLE:
        return weight_table(model, given, about=asked)
    return elimination.eliminate(model, asked, given, order)


def _probability(model: BayesNet | RandomField, inside: str, order: Order) -> Answer:
    asked, evidence = split_given(inside)
    given = read_event(evidence)
    if "=" not in asked:
        return _distribution(model, read_nodes(asked, model), given, order)
    query = read_event(asked)
    value = elimination.probability(model, query, given)
    work = partial(_working_for, model, query, given, order)
    return Answer("probability", model, value, work, query=query, given=given)


def _working_for(model: BayesNet | RandomField, query: Event, given: Event, order: Order) -> Any:
    if prod([model.sizes[node] for node in query]) <= SHORT_TABLE:
        return _working(model, tuple(query), given, order)
    # A table over so many nodes would be mostly waste, so they are fixed like evidence.
    return elimination.ratio_of_weights(model, query, given, order)


def _distribution(
    model: BayesNet | RandomField, nodes: Nodes, given: Event, order: Order
) -> Answer:
    if not nodes:
        raise QueryError("say what the probability is of, as in P(A=1)")
    table = elimination.distribution(model, nodes, given)
    scales = [model.states[node] for node in nodes]
    states = scales[0] if len(nodes) == 1 else product(*scales)
    value = dict(zip(states, table.values, strict=True))
    work = partial(_working, model, nodes, given, order)
    return Answer("distribution", model, value, work, nodes=nodes, given=given, table=table)


def _z(model: BayesNet | RandomField, inside: str, order: Order) -> Answer:
    if inside:
        raise QueryError("Z takes nothing in brackets")
    z = elimination.partition_function(model)
    return Answer("z", model, z, lambda: _working(model, (), {}, order))


def _separated(model: AnyModel, inside: str, sign: str = ";") -> Answer:
    left, right, given = read_sides(inside, model, sign)
    value = is_separated(model.graph, left, right, given)
    return Answer("separated", model, value, lambda: separation(model.graph, left, right, given))


def _independent(model: AnyModel, inside: str) -> Answer:
    numeric, sides = _with_tables(model), read_sides(inside, model)
    value = is_independent(numeric, *sides)
    return Answer("independent", model, value, lambda: dependence(numeric, *sides))


def _information(model: AnyModel, inside: str) -> Answer:
    cells = dependence(_with_tables(model), *read_sides(inside, model))
    return Answer("information", model, closed(cells.information()), lambda: cells)


def _map(model: AnyModel, inside: str) -> Answer:
    asked, given = ("", inside) if "|" not in inside and "=" in inside else split_given(inside)
    best = most_probable(_with_tables(model), read_event(given), read_nodes(asked, model) or None)
    return Answer("map", model, best.value, lambda: best)


def _blanket(model: AnyModel, inside: str) -> Answer:
    if len(nodes := read_nodes(inside, model)) != 1:
        raise QueryError("name one node, as in blanket(C)")
    blanket = markov_blanket(model.graph, nodes[0])
    return Answer("blanket", model, frozenset(blanket.value), lambda: blanket)


def _separators(model: AnyModel, inside: str) -> Answer:
    left, right, given = read_sides(inside, model)
    if given:
        raise QueryError("separators(A; B) takes nothing as given")
    found = minimal_separators(model.graph, left, right)
    return Answer("separators", model, tuple(map(frozenset, found.minimal)), lambda: found)


def _scopes(model: AnyModel) -> tuple[Nodes, ...]:
    if isinstance(model, Skeleton):
        return factorization(model.graph).scopes
    return tuple(factor.scope for factor in model.factors)


def _cost(model: AnyModel, inside: str) -> Answer:
    if not (order := read_nodes(inside, model)):
        raise QueryError("list the nodes in the order of their elimination, as in cost(A, B, C)")
    cost = order_cost(_scopes(model), model.sizes, order)
    return Answer("cost", model, cost.value, lambda: cost)


def _parameters(model: AnyModel) -> Answer:
    dag = _directed(model, "a count of free parameters")
    count = count_parameters(
        dag, model.sizes, () if isinstance(model, RandomField) else model.shared
    )
    return Answer("parameters", model, count.value, lambda: count)


def _factorization(model: AnyModel) -> Answer:
    factors = factorization(model.graph)
    return Answer("factorization", model, str(factors), lambda: factors)


def _cliques(model: AnyModel, maximal: bool = True) -> Answer:
    graph, singles = _undirected(model), SINGLES_COUNT.get()
    found = maximal_cliques(graph) if maximal else cliques(graph, 1 if singles else 2)
    value = tuple(map(frozenset, found))
    return Answer("cliques", model, value, lambda: found, maximal=maximal, singles=singles)


def _order(model: AnyModel) -> Answer:
    dag = _directed(model, "a parents-first order")
    return Answer("order", model, dag.order, lambda: dag)


def _moral(model: AnyModel) -> Answer:
    moral = moral_graph(_directed(model, "a moral graph"))
    return Answer("moral", model, moral.edges, lambda: moral)


def _factor_graph(model: AnyModel) -> Answer:
    graph = factor_graph(model.states, _scopes(model))
    return Answer("factors", model, graph.scopes, lambda: graph)


def _tables(model: AnyModel) -> Answer:
    numeric = _with_tables(model)
    return Answer(
        "tables", model, [*map(numeric.entries, numeric.factors)], lambda: numeric.factors
    )


_BY_ELIMINATION = {"p": _probability, "pr": _probability, "z": _z}
_WITH_ARGUMENTS = {
    "separated": _separated,
    "independent": _independent,
    "i": _information,
    "map": _map,
    "blanket": _blanket,
    "separators": _separators,
    "cost": _cost,
}
_PLAIN: dict[str, Callable[[AnyModel], Answer]] = {
    "parameters": _parameters,
    "factorization": _factorization,
    "factorisation": _factorization,
    "cliques": _cliques,
    "maximal cliques": _cliques,
    "all cliques": lambda model: _cliques(model, maximal=False),
    "order": _order,
    "moral graph": _moral,
    "factor graph": _factor_graph,
    "tables": _tables,
}
