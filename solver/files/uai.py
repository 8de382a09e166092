"""The format of the UAI inference competitions. Nodes are x0, x1, ..., with states 0, 1, ..."""

import re
from math import prod

from pgmquiz.solver.errors import ModelError
from pgmquiz.solver.files.rows import check_tables
from pgmquiz.solver.files.tokens import Tokens
from pgmquiz.solver.models import BayesNet, RandomField, States

MAX_STATES = 200_000

_TOKEN = re.compile(r"#[^\n]*|([^\s#]+)")


def read_uai(text: str) -> BayesNet | RandomField:
    tokens = Tokens(text, _TOKEN)
    kind = tokens.expect("BAYES", "MARKOV")
    sizes = [tokens.count("a number of states") for _ in range(tokens.count("the number of nodes"))]
    if sum(sizes) > MAX_STATES:
        raise tokens.place.error(f"there are more than {MAX_STATES:,} states")
    states = {f"x{node}": list(map(str, range(size))) for node, size in enumerate(sizes)}
    scopes = [_scope(tokens, len(sizes)) for _ in range(tokens.count("the number of factors"))]
    check_tables(scopes, states)
    tables = [_values(tokens, scope, states) for scope in scopes]
    if tokens.upcoming is not None:
        tokens.take("")
        raise tokens.place.error("there is more after the last table; check the counts")
    if kind == "markov":
        return RandomField(states, zip(scopes, tables, strict=True))
    if sorted(scope[-1] for scope in scopes if scope) != sorted(states) or not all(scopes):
        raise ModelError("in a BAYES file, each node must end the scope of exactly one factor")
    rows = {}
    for (*_, node), values in zip(scopes, tables, strict=True):
        width = max(len(states[node]), 1)
        rows[node] = [values[start : start + width] for start in range(0, len(values), width)]
    return BayesNet(states, {node: parents for *parents, node in scopes}, rows)


def _scope(tokens: Tokens, nodes: int) -> list[str]:
    numbers = [tokens.count("a node") for _ in range(tokens.count("the size of a scope"))]
    if max(numbers, default=-1) >= nodes:
        raise tokens.place.error(f"there is no node {max(numbers)}; they run from 0 to {nodes - 1}")
    return [f"x{number}" for number in numbers]


def _values(tokens: Tokens, scope: list[str], states: States) -> list[str]:
    size, stated = prod(len(states[node]) for node in scope), tokens.count("the size of a table")
    if stated != size:
        raise tokens.place.error(
            f"the table on {', '.join(scope)} has {size} entries, not {stated}"
        )
    return [tokens.number() for _ in range(size)]
