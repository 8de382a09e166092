"""How many free numbers a Bayesian network needs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod

from pgmquiz.solver.errors import ModelError, check_nodes
from pgmquiz.solver.graphs.directed import Dag, Nodes


@dataclass(frozen=True)
class TableSize:
    """One conditional table: a row for each setting of the parents, and each row sums to 1."""

    node: str
    parents: Nodes
    states: int
    parent_states: tuple[int, ...]
    shared_with: Nodes = ()

    @property
    def rows(self) -> int:
        return prod(self.parent_states)

    @property
    def free_per_row(self) -> int:
        return self.states - 1

    @property
    def cells(self) -> int:
        return self.rows * self.states

    @property
    def free(self) -> int:
        return self.rows * self.free_per_row


@dataclass(frozen=True)
class ParameterCount:
    tables: tuple[TableSize, ...]
    states: tuple[int, ...]  # of every node

    def table(self, node: str) -> TableSize:
        return next(t for t in self.tables if node == t.node or node in t.shared_with)

    @property
    def value(self) -> int:
        return sum(table.free for table in self.tables)

    @property
    def cells(self) -> int:
        return sum(table.cells for table in self.tables)

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables)

    @property
    def worlds(self) -> int:
        return prod(self.states)

    @property
    def full_table(self) -> int:
        """The free numbers of a joint table that assumes no independence."""
        return self.worlds - 1


def count_parameters(
    dag: Dag, states: Mapping[str, int] | None = None, shared: Iterable[Sequence[str]] = ()
) -> ParameterCount:
    """Count free numbers. Nodes are binary unless `states` says otherwise.

    The nodes of each group in `shared` use one table, which is counted once.
    """
    sizes = dict.fromkeys(dag.nodes, 2) | dict(states or {})
    check_nodes(sizes, dag.parents)
    if min(sizes.values(), default=1) < 1:
        raise ModelError(f"{min(sizes, key=sizes.__getitem__)} needs at least one state")
    tables = []
    for node, *others in table_groups(dag, sizes, shared):
        parents = dag.parents[node]
        parent_states = tuple(sizes[parent] for parent in parents)
        tables.append(TableSize(node, parents, sizes[node], parent_states, tuple(others)))
    return ParameterCount(tuple(tables), tuple(sizes.values()))


def table_groups(
    dag: Dag, states: Mapping[str, object], shared: Iterable[Sequence[str]]
) -> list[Nodes]:
    """The nodes that use each table. Those that share one must have tables of equal shape."""
    shapes = {node: [states[n] for n in (*own, node)] for node, own in dag.parents.items()}
    groups: dict[str, Nodes] = {}
    for group in shared:
        check_nodes(group, shapes)
        members = tuple(group)
        for node in group:
            if node in groups:
                raise ModelError(f"{node} is listed twice among the shared tables")
            if shapes[node] != shapes[group[0]]:
                raise ModelError(
                    f"{group[0]} and {node} cannot share a table: their states, or their "
                    "parents' states, differ"
                )
            groups[node] = members
    return [own for node in shapes if (own := groups.get(node, (node,)))[0] == node]
