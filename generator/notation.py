"""The LaTeX for names, events and numbers. Templates use these as filters and functions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pgmquiz.bank.conventions import working_figures
from pgmquiz.bank.reals import as_fraction
from pgmquiz.generator.escaping import lowered, math_text, split_subscript, symbol
from pgmquiz.generator.values import rounded, symbols
from pgmquiz.grader.numerals import Rational, exact_decimal, fraction_text
from pgmquiz.grader.tolerance import FIGURES
from pgmquiz.solver.closed_forms import Real, symbolic
from pgmquiz.solver.factor import Factor
from pgmquiz.solver.graphs.factorization import Factorization
from pgmquiz.solver.graphs.separation import Path
from pgmquiz.solver.inference.elimination import Elimination, Term
from pgmquiz.solver.models import BayesNet, Event, Model

# An exact value with a longer numerator or denominator than this is shown rounded.
_READABLE = 10**12


@lru_cache(maxsize=4096)
def state(label: str) -> str:
    return label if re.fullmatch(r"[-+]?[0-9]+", label) else math_text(label)


def node_set(nodes: Sequence[str]) -> str:
    """One node bare, and several in braces."""
    return symbol(nodes[0]) if len(nodes) == 1 else rf"\{{{symbols(nodes)}\}}"


def event(of: Event | Sequence[str]) -> str:
    """A=1, B=0 for an event; A, B for nodes whose states are left open."""
    if not isinstance(of, Mapping):
        return symbols(of)
    return _settings(tuple(of.items()))


@lru_cache(maxsize=4096)
def _settings(pairs: tuple[tuple[str, str | None], ...]) -> str:
    return ", ".join(
        symbol(node) if label is None else f"{symbol(node)}={state(label)}" for node, label in pairs
    )


def p(query: Event | Sequence[str], given: Event | Sequence[str] = ()) -> str:
    return rf"p({event(query)} \mid {event(given)})" if given else f"p({event(query)})"


def independence(left: Sequence[str], right: Sequence[str], given: Sequence[str] = ()) -> str:
    claim = rf"{node_set(left)} \perp {node_set(right)}"
    return rf"{claim} \mid {node_set(given)}" if given else claim


def product(of: Factorization) -> str:
    """The right-hand side of a factorization."""
    if of.directed:
        return r"\,".join(p(scope[-1:], scope[:-1]) for scope in of.scopes)
    return r"\frac{1}{Z}" + "".join(rf"\,\psi({symbols(scope)})" for scope in of.scopes)


def route(path: Path) -> str:
    """The nodes of a path, with the arrows as they point."""
    forward = path.forward or [None] * (len(path.nodes) - 1)
    links = [{True: r"\to", False: r"\leftarrow", None: "-"}[direction] for direction in forward]
    steps = (f" {link} {symbol(node)}" for link, node in zip(links, path.nodes[1:], strict=True))
    return symbol(path.nodes[0]) + "".join(steps)


def potential_name(model: Model, factor: Factor) -> str:
    """Named after its nodes where that is short and unique, as in psi_12; otherwise numbered."""
    return _potential_names(model)[factor]


@lru_cache(maxsize=1)
def _potential_names(model: Model) -> dict[Factor, str]:
    tags = [_tag(factor.scope) for factor in model.factors]
    if not all(tags) or len(set(tags)) < len(tags):
        tags = [str(number) for number in range(1, len(tags) + 1)]
    return {factor: rf"\psi{lowered(tag)}" for factor, tag in zip(model.factors, tags, strict=True)}


def _tag(scope: Sequence[str]) -> str:
    tags = [(parts[1] or parts[0]) if (parts := split_subscript(n)) else "" for n in scope]
    return "".join(tags) if all(len(tag) == 1 for tag in tags) else ""


def factor_name(model: Model, factor: Factor, given: Event | None = None) -> str:
    """One of a model's factors, with its arguments and the states of any that are given."""
    arguments: dict[str, Any] = {node: (given or {}).get(node) for node in factor.scope}
    if not isinstance(model, BayesNet):
        return f"{potential_name(model, factor)}({event(arguments)})"
    child = dict([arguments.popitem()])
    return p(child, arguments)


def factor_names(model: Model, factors: Iterable[Factor], given: Event | None = None) -> str:
    return r"\,".join(factor_name(model, factor, given) for factor in factors)


def term_name(trace: Elimination, term: Term) -> str:
    """A factor in an elimination: one of the model's, or the result of a step."""
    if term.source:
        return factor_name(trace.model, term.source, trace.given)
    scope = term.factor.scope
    return rf"\tau_{{{term.step}}}" + (f"({symbols(scope)})" if scope else "")


def term_names(trace: Elimination, terms: Iterable[Term]) -> str:
    return r"\,".join(term_name(trace, term) for term in terms) or "1"


def fraction(value: Rational) -> str:
    """5/11, for running text."""
    return fraction_text(value)


def frac(value: Rational) -> str:
    """The same, stacked, for products and displays."""
    if value.denominator == 1:
        return fraction_text(value)
    top, bottom = fraction_text(value).lstrip("-").split("/")
    return rf"{'-' * (value < 0)}\frac{{{top}}}{{{bottom}}}"


def number(value: Rational) -> str:
    """A decimal where that is exact and short, and a stacked fraction otherwise."""
    return _number(value.numerator, value.denominator)


@lru_cache(maxsize=4096)
def _number(top: int, bottom: int) -> str:
    value = Fraction(top, bottom)
    # A product of many short decimals is a long one, but its fraction would be longer still.
    figures = min(max(8, len(f"{abs(top)}{bottom}") if bottom < _READABLE else 0), 14)
    return (bottom > 1 and exact_decimal(value, figures)) or frac(value)


def approx(value: Real, figures: int = 0) -> str:
    """Any number rounded, by default to the figures that a student should keep while working."""
    return rounded(as_fraction(value), figures or working_figures())


def closed(value: Real) -> str:
    """A closed form, or a formula of sympy's."""
    if isinstance(value, Fraction | int):
        return frac(value)
    return str(symbolic().latex(value, ln_notation=True))


def decimal(value: Rational, figures: int = FIGURES) -> str:
    """What follows a fraction: "= 0.375" if that is exact, "≈ 0.455" if not, or nothing."""
    if value.denominator == 1:
        return ""
    exact = exact_decimal(value, 4)
    # A trailing zero must not pass for a figure, as it would in 1210 for 1213.6.
    figures = max(figures, min(len(str(abs(int(value)))), 6))
    return f" = {exact}" if exact else rf" \approx {rounded(value, figures)}"


def roughly(value: Real) -> str:
    """For prose: "$0.2$" if that is exact, and otherwise "about $0.545$"."""
    value = as_fraction(value)
    exact = fraction_text(value) if value.denominator == 1 else exact_decimal(value, 3)
    return f"${exact}$" if exact else f"about ${rounded(value)}$"


def _is_readable(value: Rational) -> bool:
    return max(abs(value.numerator), value.denominator) < _READABLE


def has_four_places(value: Rational) -> bool:
    """Whether four decimal places hold it exactly."""
    return 10_000 % value.denominator == 0


def shown(value: Rational) -> str:
    """The exact value, or "≈" and six figures where that would be too long to read."""
    return number(value) if _is_readable(value) else rf"\approx {rounded(value, 6)}"


def equals(value: Rational) -> str:
    return f"= {number(value)}" if _is_readable(value) else shown(value)


def amount(value: Rational) -> str:
    """The same, for prose."""
    return f"${number(value)}$" if _is_readable(value) else f"about ${rounded(value, 6)}$"


def times(values: Iterable[Rational | str]) -> str:
    return r" \cdot ".join(v if isinstance(v, str) else _bracketed(number(v)) for v in values)


def plus(values: Iterable[Rational | str]) -> str:
    return " + ".join(v if isinstance(v, str) else number(v) for v in values).replace("+ -", "- ")


def signed(value: Rational) -> str:
    """+1 or -1.5, for spins and votes."""
    return f"+{number(value)}" if value > 0 else number(value)


def _bracketed(text: str) -> str:
    return f"({text})" if text.startswith("-") else text
