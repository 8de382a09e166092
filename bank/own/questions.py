"""Drawing what an instructor's question leaves open."""

from collections.abc import Iterable, Sequence

from pgmquiz.bank.family import require
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, QUERY
from pgmquiz.bank.own.material import present
from pgmquiz.bank.rng import Rng
from pgmquiz.solver.models import Event


def asked_about(rng: Rng, own: Own, node: str) -> Event:
    """The two states of a node make one question, so only one of them is ever asked."""
    states = own.states[node]
    return {node: present(states) if len(states) == 2 else rng.pick(states)}


def any_states(rng: Rng, own: Own, nodes: Sequence[str]) -> Event:
    """In the order of the model."""
    return {node: rng.pick(states) for node, states in own.states.items() if node in nodes}


def require_apart(query: Iterable[str], given: Iterable[str]) -> None:
    require(set(query).isdisjoint(given), "no node may be in both the query and the evidence")


def query_and_evidence(rng: Rng, own: Own, observed: int) -> tuple[Event, Event]:
    """As the file has them. Otherwise one node, and up to `observed` others."""
    query, given = own.asked(QUERY), own.asked(GIVEN)
    if query is None:
        free = [node for node in own.states if node not in (given or ())]
        require(free, "the evidence must leave a node to ask about")
        query = asked_about(rng, own, rng.pick(free))
    if given is None:
        others = [node for node in own.states if node not in query]
        # One is left to be summed out, if the model is large enough.
        given = any_states(rng, own, rng.sample(others, min(observed, len(others[1:] or others))))
    require_apart(query, given)
    return query, given
