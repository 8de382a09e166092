"""The ways in which a model or a question can be at fault."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches


class SolverError(ValueError):
    """The solver was given something that has no answer."""


class ModelError(SolverError):
    """The graph, tables or data do not describe a model."""


class QueryError(SolverError):
    """The question is malformed, or does not fit the model."""


class TooLarge(SolverError):
    """The exact answer would take more time or memory than the stated limits allow."""


class Undefined(SolverError):
    """The data leave the estimate at 0/0."""


class RowError(ModelError):
    """A fault in one row of a conditional table, which a file's reader can then place."""

    def __init__(self, node: str, given: Mapping[str, str], fault: str) -> None:
        self.node, self.given = node, given
        super().__init__(f"the row of {node}{' for ' * bool(given)}{show_event(given)} {fault}")


class CycleError(ModelError):
    def __init__(self, cycle: Sequence[str]) -> None:
        self.cycle = tuple(cycle)
        route = " -> ".join([*cycle, cycle[0]])
        super().__init__(f"the arrows form a cycle, {route}; remove or reverse one of them")


class ImpossibleEvidence(QueryError):
    def __init__(self, given: Mapping[str, str]) -> None:
        super().__init__(
            f"the evidence {show_event(given)} has probability 0, so nothing can be "
            "conditioned on it"
        )


def show_event(event: Mapping[str, str]) -> str:
    return ", ".join(f"{node}={state}" for node, state in event.items())


def suggest(name: str, known: Collection[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or the choices."""
    folded = {candidate.casefold(): candidate for candidate in known}
    if close := get_close_matches(str(name).casefold(), folded, n=1):
        return f"did you mean '{folded[close[0]]}'?"
    shown = list(known)[:12]
    return f"choose from {', '.join(shown)}{', ...' if len(known) > len(shown) else ''}"


def check_nodes(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise QueryError(f"there is no node '{name}'; {suggest(name, known)}")
