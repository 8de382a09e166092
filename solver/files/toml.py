"""Our own model format, which docs/models.md describes."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pgmquiz.solver.errors import ModelError, RowError, suggest
from pgmquiz.solver.exact import exact
from pgmquiz.solver.files.rows import Place, check_declared, ordered_rows
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.models import BINARY, AnyModel, BayesNet, RandomField, Skeleton, States

Section = Mapping[str, Any]

# These would make a name impossible to write in a query or a row's label.
_RESERVED_IN_STATE = re.compile(r"[,|;]|^\s|\s$|^$")
_RESERVED_IN_NODE = re.compile(rf"[=()]|{_RESERVED_IN_STATE.pattern}")


def read_toml(text: str) -> AnyModel:
    document = section(parse_toml(text), Place("the file"), ["nodes", "potentials"])
    nodes = _nodes(document)
    states = {node: _states(own, Place(f"nodes.{node}.states")) for node, own in nodes.items()}
    if "potentials" not in document:
        return _network(nodes, states)
    for node, own in nodes.items():
        if own.keys() - {"states"}:
            raise Place(f"nodes.{node}").error("a model with potentials takes only `states` here")
    if not isinstance(potentials := document["potentials"], list):
        raise ModelError("start each potential with [[potentials]], in double brackets")
    return RandomField(states, [_potential(own, n, states) for n, own in enumerate(potentials, 1)])


def parse_toml(text: str) -> Section:
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        line = [*text.split("\n"), ""][int(found[1]) - 1].strip() if found else ""
        raise ModelError(f"{error}; {_mend(line, str(error))}") from None


def _mend(line: str, error: str) -> str:
    if re.search("overwrite|twice|Duplicate", error):
        return f"`{line}` repeats an earlier row, key or node, so remove one"
    if re.search("[“”‘’]", line):
        return 'replace the curly quotes with straight ones (")'
    if line.startswith("["):
        return 'put quotes round a name with spaces or accents, as in [nodes."wet grass"]'
    if "=" not in line:
        return f"`{line[:40]}` is neither a [section] nor a key = value"
    return 'use a decimal point, and put quotes round fractions and row labels, as in "1/6"'


def section(value: object, place: Place, keys: Collection[str]) -> Section:
    if not isinstance(value, dict):
        raise place.error(f"expected a section with the keys {', '.join(keys)}")
    for key in value:
        if key not in keys:
            raise place.error(f"there is no key '{key}'; {suggest(key, keys)}")
    return value


def _nodes(document: Section) -> dict[str, Section]:
    declared = document.get("nodes")
    if isinstance(declared, list):
        declared = {node: {} for node in _labels(declared, Place("nodes"))}
    if not isinstance(declared, dict):
        raise ModelError('declare each node in a section such as [nodes.A], or as nodes = ["A"]')
    for node in declared:
        if _RESERVED_IN_NODE.search(node):
            raise Place("nodes").error(f"rename '{node}'; a name cannot hold any of , | ; = ( )")
    keys = ["states", "parents", "p", "same_as"]
    return {node: section(own, Place(f"nodes.{node}"), keys) for node, own in declared.items()}


def _labels(value: object, place: Place) -> list[str]:
    if not isinstance(value, list) or any(type(item) not in (str, int) for item in value):
        raise place.error('expected a list of names, such as ["A", "B"]')
    labels = list(map(str, value))
    if len(set(labels)) < len(labels):
        raise place.error(f"'{max(labels, key=labels.count)}' is listed twice; remove one")
    return labels


def _states(node: Section, place: Place) -> Sequence[str]:
    labels = _labels(node.get("states", list(BINARY)), place)
    if not labels or any(map(_RESERVED_IN_STATE.search, labels)):
        raise place.error("list at least one state, and keep , | and ; out of their names")
    return labels


def _network(nodes: Mapping[str, Section], states: States) -> BayesNet | Skeleton:
    parents = {}
    groups: dict[str, list[str]] = {}
    for node, own in nodes.items():
        place = Place(f"nodes.{node}.parents")
        parents[node] = _labels(own.get("parents", []), place)
        check_declared(parents[node], states, place)
        owner = _table_owner(node, nodes, states)
        groups.setdefault(owner, [owner]).extend([node] * (node != owner))
    shared = [group for group in groups.values() if len(group) > 1]
    if not any("p" in own for own in nodes.values()):
        return Skeleton(states, Dag(parents), shared)
    rows = {}
    for owner, group in groups.items():
        rows.update(dict.fromkeys(group, _table(owner, nodes[owner], parents[owner], states)))
    try:
        return BayesNet(states, parents, rows, shared)
    except RowError as error:
        raise Place(f"nodes.{error.node}.p").error(str(error)) from None


def _table_owner(node: str, nodes: Mapping[str, Section], states: States) -> str:
    if "same_as" not in nodes[node]:
        return node
    owner, place = str(nodes[node]["same_as"]), Place(f"nodes.{node}.same_as")
    check_declared([owner], states, place)
    if "p" in nodes[node] or "same_as" in nodes[owner]:
        raise place.error("name the node that has the table, and give no `p` beside it")
    return owner


def _table(node: str, own: Section, parents: list[str], states: States) -> list[list[Fraction]]:
    place = Place(f"nodes.{node}.p")
    if "p" not in own:
        raise place.error("the table is missing; add it")
    if not parents:
        return [_row(own["p"], node, states, place)]
    labelled = _labelled(own["p"], parents, place)
    rows = [(where, labels, _row(row, node, states, where)) for where, labels, row in labelled]
    return ordered_rows(parents, states, rows, place)


def _labelled(
    table: object, nodes: list[str], place: Place
) -> Iterator[tuple[Place, list[str], object]]:
    """The rows of a table whose keys are "0, 1", or "A=0, B=1" in any order."""
    if not isinstance(table, dict):
        raise place.error(
            f'label each row with the states of {", ".join(nodes)}, as in "0, 1" = 0.5'
        )
    for key, row in table.items():
        labels = [label.strip() for label in key.split(",")]
        named = {a.strip(): b.strip() for a, sign, b in (c.partition("=") for c in labels) if sign}
        if len(labels) == len(nodes) and named.keys() == set(nodes):
            labels = [named[node] for node in nodes]
        yield Place(f'{place.name}."{key}"'), labels, row


def _row(value: object, node: str, states: States, place: Place) -> list[Fraction]:
    if isinstance(value, list):
        return [_number(entry, place) for entry in value]
    if isinstance(value, dict):
        entries = [(place, [label], _number(entry, place)) for label, entry in value.items()]
        return ordered_rows([node], states, entries, place)
    if sorted(states[node]) != list(BINARY):
        raise place.error(f"give a list of probabilities, one each for {', '.join(states[node])}")
    if (one := _number(value, place)) > 1:
        raise place.error(f"{value} is more than 1; write a probability such as 0.25")
    return [one if state == "1" else 1 - one for state in states[node]]


def _number(value: object, place: Place) -> Fraction:
    try:
        number = exact(str(value))
    except ModelError as error:
        raise place.error(str(error)) from None
    if number < 0:
        raise place.error(f"{value} is negative")
    return number


def _potential(value: object, number: int, states: States) -> tuple[list[str], list[Fraction]]:
    place = Place(f"potential {number}")
    own = section(value, place, ["nodes", "values"])
    scope = _labels(own.get("nodes"), Place(f"{place.name}, nodes"))
    check_declared(scope, states, place)
    labelled = _labelled(own.get("values"), scope, Place(f"{place.name}, values"))
    entries = [(where, labels, _number(entry, where)) for where, labels, entry in labelled]
    return scope, ordered_rows(scope, states, entries, place)
