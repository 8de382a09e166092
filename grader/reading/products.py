"""Factorizations: a product of conditionals, or of potentials over Z."""

import re
from typing import NamedTuple

from ..errors import Unreadable
from .names import Names
from .pieces import check_definite, one_line, split_outside, without_brackets
from .remarks import IsName, without_introduction

_CONDITIONAL = re.compile(r"(?:prob|pr|p|q)(?:_\w+)? ?[([]([^][()]*)[)\]]", re.IGNORECASE)
_POTENTIAL = re.compile(
    r"(?:psi|phi|f|g)(?:_?\{([^{}]*)\}|_?((?:(?!psi|phi)[^\W_])*))(?: ?\(([^()]*)\))?",
    re.IGNORECASE,
)
_OVER_Z = re.compile(
    r"\\frac ?\{?1\}? ?\{?z\}?|\(1 ?/ ?z\)|1 ?/ ?z|z ?\^ ?[({]?-1[)}]?|/ ?z\b", re.IGNORECASE
)
_ALL_OVER_Z = re.compile(r"\\frac ?\{(.*)\} ?\{z\}", re.IGNORECASE)
_JOINT = re.compile(r"pr? ?\([^()|]*,[^()|]*\)", re.IGNORECASE)
_BAR = str.maketrans("/", "|", "∅")
_BETWEEN = re.compile(r"[][(){} *.,;x]*")


class Conditional(NamedTuple):
    heads: frozenset[str]
    parents: frozenset[str]


class Potentials(NamedTuple):
    scopes: frozenset[frozenset[str]]
    normalised: bool


def is_directed(key: str) -> bool:
    return bool(_CONDITIONAL.match(without_brackets(_product(key, str.isalpha)[0])))


def names_in(key: str) -> str:
    """The part of a key that names nodes."""
    text = _OVER_Z.sub(" ", _product(key, str.isalpha)[0])
    return " ".join(re.findall(r"[([]([^][()]*)[)\]]", text))


def read_conditionals(typed: str, names: Names) -> tuple[Conditional, ...]:
    """The factors, sorted. One that is written twice is there twice."""
    text, _ = _product(typed, names.knows)
    _check_rest(_CONDITIONAL.split(text)[::2], "a factor such as P(U | V)")
    factors = []
    for inside in _CONDITIONAL.findall(text):
        # P(A=a | B=b) names the same table as P(A | B).
        heads, _, parents = (
            re.sub(r" ?= ?[^\W\d]\w*", "", inside)
            .translate(_BAR)
            .replace(" given ", "|")
            .partition("|")
        )
        if "|" in parents:
            raise Unreadable(f"P({inside}) has two bars; separate the parents with commas.")
        own = [frozenset(names.listed(without_brackets(s.strip()))) for s in (heads, parents)]
        if not own[0]:
            raise Unreadable(f"P({inside}) is not the probability of any node.")
        factors.append(Conditional(*own))
    return tuple(sorted(factors, key=lambda factor: [sorted(side) for side in factor]))


def read_potentials(typed: str, names: Names) -> Potentials:
    text, proportional = _product(typed, names.knows)
    text, divisions = _OVER_Z.subn(" ", _ALL_OVER_Z.sub(r"\1/Z", text))
    if divisions > 1:
        raise Unreadable("The product is divided by Z more than once.")
    _check_rest(_POTENTIAL.split(text)[::4], "a potential such as psi(U, V)")
    scopes = []
    for match in _POTENTIAL.finditer(text):
        # Without arguments, as in psi_123, the subscript names the nodes.
        if not (scope := names.listed(match[3] or match[1] or match[2] or "")):
            raise Unreadable(f"'{match[0]}' does not say which nodes it is over.")
        scopes.append(frozenset(scope))
    return Potentials(frozenset(scopes), proportional or divisions == 1)


def _product(typed: str, is_name: IsName) -> tuple[str, bool]:
    """The right-hand side, and whether it is only said to be proportional."""
    text = without_introduction(one_line(typed, is_name=is_name))
    check_definite(text)
    # What comes before the last sign is a label, or working such as the chain rule.
    *earlier, product = split_outside(text, "[=∝]") or [""]
    if earlier and _JOINT.fullmatch(product) and not _JOINT.fullmatch(earlier[-1]):
        product = earlier[-1]  # the label is on the right
    return product, f"∝{product}" in text.replace("∝ ", "∝")


def _check_rest(between: list[str], wanted: str) -> None:
    for rest in between:
        if not _BETWEEN.fullmatch(rest):
            raise Unreadable(f"'{rest.strip(' *')}' is not {wanted}.")
    if len(between) == 1:
        raise Unreadable("There are no factors.")
