"""How large a model may be, given that its problems are printed and solved by hand."""

from collections.abc import Iterable, Sized
from math import prod

from pgmquiz.solver.errors import ModelError
from pgmquiz.solver.graphs.cliques import maximal_cliques
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.outlines import Outline

MAX_NODES, MAX_STATES, MAX_ENTRIES, LONGEST_STATE = 12, 10, 256, 20


def check_count(nodes: Sized, advice: str = "") -> None:
    if len(nodes) > MAX_NODES:
        raise ModelError(
            f"it has {len(nodes)} nodes, and a problem is solved by hand; keep at most "
            f"{MAX_NODES}{advice}"
        )


def check_states(outline: Outline, is_data: bool) -> None:
    """A column of measurements may have any number of values."""
    for node, states in outline.states.items():
        if not is_data and len(states) > MAX_STATES:
            raise ModelError(f"{node} has {len(states)} states; keep at most {MAX_STATES}")
        for state in filter(lambda own: len(own) > LONGEST_STATE, states):
            raise ModelError(
                f"shorten the state '{state[:60]}' of {node} to {LONGEST_STATE} letters"
            )


def check_printable(outline: Outline) -> None:
    """For the families that print tables."""
    graph = outline.graph
    scopes: Iterable[tuple[str, ...]] = (
        [(*own, node) for node, own in graph.parents.items()]
        if isinstance(graph, Dag)
        else [scope for scope, _ in outline.potentials] or maximal_cliques(graph)
    )
    for scope in scopes:
        if (size := prod(len(outline.states[node]) for node in scope)) > MAX_ENTRIES:
            raise ModelError(
                f"the table on {', '.join(scope)} has {size:,} entries, and a page holds "
                f"{MAX_ENTRIES}; remove an edge or a state"
            )
    for node in filter(lambda own: len(outline.states[own]) < 2, outline.states):
        raise ModelError(f"{node} has only one state; give it another, or remove the node")
