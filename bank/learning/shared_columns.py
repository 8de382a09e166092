"""Which of an instructor's columns share a table, and a new case for the fitted model."""

from collections.abc import Sequence

from pgmquiz.bank.family import require
from pgmquiz.bank.learning.records import Records, checked, has_parents, pooled_states
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.preferences import preferred
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Dag, Nodes
from pgmquiz.solver.learning.counting import Fit
from pgmquiz.solver.models import BINARY, Event

_MOST_TABLES, _MOST_ENTRIES = 3, 30
_TRIES = 12  # to find a case that is possible, and not in the data


def shared_records(own: Own) -> Records:
    """Unless the file gives parents, the columns that share a table depend on all the others."""
    shared, columns = own.material.outline.shared, list(own.records[0])
    if has_parents(own):
        require(shared, 'some columns must share a table; add a line such as same_as = "R1"')
        return checked(own, Records(own.dag, own.states, own.records, shared))
    shared = shared or [_alike(own, columns)]
    sharers = [node for group in shared for node in group]
    causes = [node for node in columns if node not in sharers]
    graph = Dag({**dict.fromkeys(causes, ()), **dict.fromkeys(sharers, causes)})
    states = {node: own.states[node] for node in causes}
    states |= {node: pooled_states(own, group) for group in shared for node in group}
    return checked(own, Records(graph, states, own.records, shared, states != own.states))


def _alike(own: Own, columns: Sequence[str]) -> Sequence[str]:
    """All the columns but one, if they hold the same kind of value. Two may also stand alone."""
    seen = {node: set(own.states[node]) for node in columns}
    causes = dict.fromkeys([columns[0], columns[-1], *columns])
    groups = [[node for node in columns if node != cause] for cause in causes]
    found = [
        group
        for group in (groups if columns[2:] else [columns])
        if group[1:] and all(seen[node] & seen[group[0]] for node in group)
    ]
    require(
        found,
        "all the columns but one must hold the same kind of value, so that they can share a "
        "table; or say which do, with `same_as` and `parents`",
    )
    return preferred(
        found,
        # A yes-or-no cause has the value 1 in common with most scales.
        lambda group: len({tuple(own.states[node]) == BINARY for node in group}) == 1,
        lambda group: len({tuple(own.states[node]) for node in group}) == 1,
    )[0]


def asked_tables(data: Records, pooled: Fit, level: Level) -> Nodes:
    """The first node of each table that is to be estimated. Shared ones are chosen first."""
    usable = [group for group in pooled.groups if _can_be_asked(pooled, group[0])]
    wanted = [group[0] for group in usable if group[1:]][: 1 if level == "easy" else _MOST_TABLES]
    require(
        wanted,
        f"a shared table must have data for every row, and at most {_MOST_ENTRIES} entries, as it "
        "is estimated whole; add records, or give it fewer parents or states",
    )
    if level != "easy":
        wanted += [group[0] for group in usable if not group[1:]]
    return tuple(node for node in data.graph.order if node in wanted[:_MOST_TABLES])


def _can_be_asked(pooled: Fit, node: str) -> bool:
    rows = pooled.tables[node].values()
    return len(rows) * len(pooled.states[node]) <= _MOST_ENTRIES and all(row.seen for row in rows)


def new_case(rng: Rng, data: Records, pooled: Fit) -> Event:
    """A case to which the fit gives some probability, and if possible one that it has not seen."""
    for _ in range(_TRIES):
        case: dict[str, str] = {}
        for node in data.graph.order:
            counts = pooled.row(node, case).counts
            if not (possible := [state for state, count in counts.items() if count]):
                break
            case[node] = rng.pick(possible)
        if len(case) == len(data.states) and case not in data.rows:
            return case
    record = rng.pick(data.rows)
    return {node: record[node] for node in data.graph.order}
