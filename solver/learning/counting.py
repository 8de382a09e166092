"""Learning tables from complete rows: count, add any pseudo-counts, and normalise."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from pgmquiz.solver.errors import ModelError, QueryError, Undefined, check_nodes, show_event
from pgmquiz.solver.exact import Numeric, exact, exact_product, ratio
from pgmquiz.solver.graphs.directed import Dag, Nodes
from pgmquiz.solver.graphs.parameters import table_groups
from pgmquiz.solver.models import BayesNet, Event, States, Variables

Count = int | Fraction
# One number for every cell, or for each node one number or one for each of its states.
PseudoCounts = Numeric | Mapping[str, Numeric | Sequence[Numeric]]


@dataclass(frozen=True)
class CountedRow:
    """How often each state of `node` was seen with one setting of its parents."""

    node: str
    given: Event
    counts: Mapping[str, Count]
    pseudo: Mapping[str, Count]

    @cached_property
    def seen(self) -> Count:
        return sum(self.counts.values())

    @property
    def added(self) -> Count:
        return sum(self.pseudo.values())

    @cached_property
    def total(self) -> Count:
        return self.seen + self.added

    def smoothed(self, state: str) -> Count:
        return self.counts[state] + self.pseudo[state]

    @property
    def is_defined(self) -> bool:
        return bool(self.total)

    def estimate(self, state: str) -> Fraction:
        if not self.is_defined:
            cause = f"no row has {show_event(self.given)}" if self.given else "there are no rows"
            raise Undefined(
                f"the estimate for {self.node} is undefined (0/0), because {cause}; "
                "add data or pseudo-counts"
            )
        return Fraction(self.smoothed(state), self.total)

    @property
    def estimates(self) -> list[Fraction]:
        return [self.estimate(state) for state in self.counts]


@dataclass(frozen=True)
class Fit:
    """The counts behind every table. Nodes that share a table hold the same rows."""

    graph: Dag
    states: States
    groups: tuple[Nodes, ...]
    tables: Mapping[str, Mapping[tuple[str, ...], CountedRow]]

    def row(self, node: str, given: Event | None = None) -> CountedRow:
        return self.tables[node][tuple((given or {})[p] for p in self.graph.parents[node])]

    def entry(self, node: str, case: Event) -> Fraction:
        return self.row(node, case).estimate(case[node])

    def joint(self, case: Event) -> Fraction:
        """Unlike `network`, it needs data only for the rows that the case uses."""
        return exact_product(self.entry(node, case) for node in case)

    @property
    def undefined(self) -> tuple[CountedRow, ...]:
        rows = (row for first, *_ in self.groups for row in self.tables[first].values())
        return tuple(row for row in rows if not row.is_defined)

    @cached_property
    def network(self) -> BayesNet:
        """The fitted network. Raises Undefined if a setting of some parents was never seen."""
        rows = {node: [row.estimates for row in own.values()] for node, own in self.tables.items()}
        return BayesNet(
            self.states, self.graph.parents, rows, [g for g in self.groups if len(g) > 1]
        )


def fit(
    graph: Dag,
    states: States,
    rows: Iterable[Event],
    pseudo: PseudoCounts = 0,
    shared: Iterable[Sequence[str]] = (),
) -> Fit:
    """Maximum likelihood, or with `pseudo` the smoothed estimate. `shared` groups pool counts."""
    return fit_weighted(graph, states, [(row, 1) for row in rows], pseudo, shared)


def fit_weighted(
    graph: Dag,
    states: States,
    rows: Sequence[tuple[Event, Count]],
    pseudo: PseudoCounts = 0,
    shared: Iterable[Sequence[str]] = (),
) -> Fit:
    check_nodes(graph.nodes, states)
    variables = Variables(states)
    check_rows(variables, [row for row, _ in rows], required=graph.nodes)
    if isinstance(pseudo, Mapping):
        check_nodes(pseudo, graph.parents)
    groups = table_groups(graph, variables.states, shared)
    tables: dict[str, dict[tuple[str, ...], CountedRow]] = {}
    for group in groups:
        extra = _pseudo_counts(pseudo, group, states[group[0]])
        tables |= dict.fromkeys(group, _count(graph, states, group, rows, extra))
    return Fit(graph, {node: states[node] for node in graph.nodes}, tuple(groups), tables)


def beta_pseudo_counts(a: Numeric, b: Numeric, mode: bool = False) -> tuple[Fraction, Fraction]:
    """The pseudo-counts of states 0 and 1 under a Beta(a, b) prior on the chance of a 1.

    They give the mean of the posterior, or with `mode` its most probable value.
    """
    ones, zeros = exact(a) - mode, exact(b) - mode
    if min(ones, zeros) < 0 or min(exact(a), exact(b)) == 0:
        raise ModelError("a Beta prior needs a and b above 0, and at least 1 to have a mode")
    return zeros, ones


def check_rows(model: Variables, rows: Iterable[Event], required: Sequence[str] = ()) -> None:
    for number, row in enumerate(rows, start=1):
        try:
            model.indexes(row)
        except QueryError as error:
            raise ModelError(f"row {number}: {error}") from None
        for node in required:
            if node not in row:
                raise ModelError(f"row {number} has no value for {node}")


def _count(
    graph: Dag,
    states: States,
    group: Nodes,
    rows: Sequence[tuple[Event, Count]],
    pseudo: Mapping[str, Count],
) -> dict[tuple[str, ...], CountedRow]:
    first = group[0]
    settings = product(*[states[parent] for parent in graph.parents[first]])
    counts: dict[tuple[str, ...], dict[str, Count]] = {
        setting: dict.fromkeys(states[first], 0) for setting in settings
    }
    for node in group:
        parents = graph.parents[node]
        for row, weight in rows:
            counts[tuple([row[parent] for parent in parents])][row[node]] += weight
    return {
        setting: CountedRow(first, dict(zip(graph.parents[first], setting, strict=True)), n, pseudo)
        for setting, n in counts.items()
    }


def _pseudo_counts(pseudo: PseudoCounts, group: Nodes, states: Sequence[str]) -> dict[str, Count]:
    stated = [pseudo[n] for n in group if n in pseudo] if isinstance(pseudo, Mapping) else [pseudo]
    if any(other != stated[0] for other in stated):
        raise ModelError(f"{', '.join(group)} share a table, so they need equal pseudo-counts")
    own = stated[0] if stated else 0
    each = [own] * len(states) if isinstance(own, str) or not isinstance(own, Sequence) else own
    # Whole numbers add up much faster than fractions do.
    counts = [top if bottom == 1 else Fraction(top, bottom) for top, bottom in map(ratio, each)]
    if len(counts) != len(states) or min(counts) < 0:
        raise ModelError(f"{group[0]} needs {len(states)} pseudo-counts, none of them negative")
    return dict(zip(states, counts, strict=True))
