"""A solver's answer as plain text and as JSON."""

import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from pgmquiz.grader.numerals import exact_decimal, fraction_text, rounded_text
from pgmquiz.solver.errors import show_event
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.inference.most_probable import MAX_TIES
from pgmquiz.solver.models import BayesNet
from pgmquiz.solver.queries import Answer

FIGURES = 4


def as_text(answer: Answer) -> str:
    return _TEXTS[answer.kind](answer)


def as_json(answer: Answer) -> dict[str, Any]:
    """`exact` and `decimal` are there for a number; `value` holds any answer."""
    fields = {"query": answer.question, "kind": answer.kind}
    if answer.kind in ("probability", "z", "parameters", "cost"):
        fields |= _number(Fraction(answer.value))
    elif answer.kind == "information":
        fields |= _number(_approximate(answer.value)) | {"exact": str(answer.value)}
    value = _VALUES[answer.kind](answer) if answer.kind in _VALUES else answer.value
    return fields | {"value": value, "text": as_text(answer), "notices": answer.model.notices}


def _number(value: Fraction) -> dict[str, Any]:
    # A float cannot hold every value, and 0.0 in place of 1e-400 would be a wrong answer.
    fits = not value or sys.float_info.min <= abs(value) <= sys.float_info.max
    rounded = value if value.denominator == 1 else rounded_text(value, FIGURES)
    return {
        "exact": fraction_text(value),
        "decimal": float(rounded) if fits else None,
        "float": float(value) if fits else None,
    }


def _approximate(closed_form: Any) -> Fraction:
    return Fraction(str(closed_form.evalf(30)))


def _equals(value: Fraction | int) -> str:
    if value.denominator == 1 and value < 10**12:
        return f"= {value}"
    exact = exact_decimal(value, FIGURES)
    return f"= {fraction_text(value)} " + (
        f"= {exact}" if exact else f"≈ {rounded_text(value, FIGURES)}"
    )


def _probability(query: Any, given: Any, value: Fraction) -> str:
    return f"P({show_event(query)}{' | ' * bool(given)}{show_event(given)}) {_equals(value)}"


def _set(nodes: Iterable[str]) -> str:
    return f"{{{', '.join(nodes)}}}"


def _sets(sets: Iterable[Iterable[str]]) -> str:
    return ", ".join(map(_set, sets)) or "none"


def _separated(answer: Answer) -> str:
    prefix = "d-" if isinstance(answer.model.graph, Dag) else ""
    verdict = f"true ({prefix}separated)" if answer.value else f"false ({prefix}connected)"
    return f"{answer.question}: {verdict}"


def _information(answer: Answer) -> str:
    if answer.value.is_Rational:
        return f"{answer.question} = {answer.value} bits"
    rounded = rounded_text(_approximate(answer.value), FIGURES)
    return f"{answer.question} ≈ {rounded} bits\nExactly: {answer.value}"


def _most_probable(answer: Answer) -> str:
    best = answer.trace
    lines = [_probability(own, best.given, best.probability) for own in best.assignments]
    count = f"At least {MAX_TIES}" if len(lines) == MAX_TIES else len(lines)
    return "\n".join(lines if best.is_unique else [f"{count} assignments tie:", *lines])


def _separators(answer: Answer) -> str:
    if not answer.value:
        return "No set separates them."
    return f"Minimal: {_sets(answer.trace.minimal)}\nSmallest: {_sets(answer.trace.smallest)}"


def _cliques(answer: Answer) -> str:
    every = f"Cliques of {'one' if answer.asked['singles'] else 'two'} or more nodes"
    name = "Maximal cliques" if answer.asked["maximal"] else every
    where = " in the moral graph" if isinstance(answer.model.graph, Dag) else ""
    return f"{name}{where}: {_sets(answer.trace)}"


def _factor_graph(answer: Answer) -> str:
    graph = answer.trace
    shape = "is a tree" if graph.is_tree else "has a loop" if graph.has_loop else "is a forest"
    return f"Scopes: {_sets(graph.scopes)}\nThe factor graph {shape}."


def _tables(answer: Answer) -> str:
    def line(setting: dict[str, str], value: Fraction) -> str:
        *given, own = setting.items() or [("", "")]
        if isinstance(answer.model, BayesNet):
            return _probability(dict([own]), dict(given), value)
        return f"psi({show_event(setting)}) {_equals(value)}"

    return "\n\n".join("\n".join(line(*entry) for entry in table) for table in answer.value)


def _entries(entries: Iterable[tuple[dict[str, str], Fraction]]) -> list[dict[str, Any]]:
    return [{"states": setting, **_number(value)} for setting, value in entries]


_TEXTS: dict[str, Callable[[Answer], str]] = {
    "probability": lambda a: _probability(a.asked["query"], a.asked["given"], a.value),
    "distribution": lambda a: "\n".join(
        _probability(setting, a.asked["given"], value)
        for setting, value in a.model.entries(a.asked["table"])
    ),
    "z": lambda a: f"Z {_equals(a.value)}",
    "separated": _separated,
    "independent": lambda a: f"{a.question}: {str(a.value).lower()}",
    "information": _information,
    "map": _most_probable,
    "blanket": lambda a: f"blanket({a.trace.node}) = {_set(a.trace.value)}",
    "separators": _separators,
    "cost": lambda a: f"{a.value} products in all; the largest table has {a.trace.largest}",
    "parameters": lambda a: (
        f"{a.value} free parameters, against {fraction_text(a.trace.full_table)} for the full table"
    ),
    "factorization": lambda a: str(a.value),
    "cliques": _cliques,
    "order": lambda a: ", ".join(a.value),
    "moral": lambda a: ", ".join(
        [*map("--".join, a.value), *(n for n, own in a.trace.neighbours.items() if not own)]
    ),
    "factors": _factor_graph,
    "tables": _tables,
}
_VALUES: dict[str, Callable[[Answer], Any]] = {
    "probability": lambda a: fraction_text(a.value),
    "z": lambda a: fraction_text(a.value),
    "information": lambda a: str(a.value),
    "distribution": lambda a: _entries(a.model.entries(a.asked["table"])),
    "tables": lambda a: list(map(_entries, a.value)),
    "blanket": lambda a: a.trace.value,
    "separators": lambda a: a.trace.minimal,
    "cliques": lambda a: a.trace,
}
