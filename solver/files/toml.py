"""Our own model format, which docs/models.md describes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from pgmquiz.solver.errors import ModelError, RowError
from pgmquiz.solver.files.entries import is_drawn
from pgmquiz.solver.files.probabilities import RowReader, read_weight
from pgmquiz.solver.files.rows import Place, check_declared, check_tables, ordered_rows
from pgmquiz.solver.files.sections import Section, parse_toml, section
from pgmquiz.solver.graphs.directed import Dag, Nodes
from pgmquiz.solver.graphs.undirected import UndirectedGraph
from pgmquiz.solver.models import BINARY, AnyModel, States
from pgmquiz.solver.outlines import Outline, Row

MODEL_KEYS = ("nodes", "potentials")
# These matter only when problems are set on the model.
PROBLEM_KEYS, WORDING_KEYS = ("title", "story", "question"), ("label", "symbol")

# These would make a name impossible to write in a query or a row's label.
_RESERVED_IN_STATE = re.compile(r"[,|;]|^\s|\s$|^$")
_RESERVED_IN_NODE = re.compile(rf"[=()]|{_RESERVED_IN_STATE.pattern}")


def read_toml(text: str) -> AnyModel:
    document = section(parse_toml(text), Place("the file"), [*MODEL_KEYS, *PROBLEM_KEYS])
    outline = read_outline(document)
    if not outline.is_fixed:
        raise ModelError("some numbers are still to be drawn; to solve it, give each one value")
    return outline.model()


def read_outline(document: Section) -> Outline:
    nodes = node_sections(document)
    states = {node: read_states(own, Place(f"nodes.{node}.states")) for node, own in nodes.items()}
    outline = _field(document, states) if "potentials" in document else _network(nodes, states)
    try:
        outline.model()
    except RowError as error:
        raise Place(f"nodes.{error.node}.p").error(str(error)) from None
    return outline


def node_sections(document: Section) -> dict[str, Section]:
    declared = document.get("nodes")
    if isinstance(declared, list):
        declared = {node: {} for node in _labels(declared, Place("nodes"))}
    if not isinstance(declared, dict):
        raise ModelError('declare each node in a section such as [nodes.A], or as nodes = ["A"]')
    for node in declared:
        if _RESERVED_IN_NODE.search(node):
            raise Place("nodes").error(f"rename '{node}'; a name cannot hold any of , | ; = ( )")
    keys = ["states", "parents", "p", "same_as", *WORDING_KEYS]
    return {node: section(own, Place(f"nodes.{node}"), keys) for node, own in declared.items()}


def _labels(value: object, place: Place) -> list[str]:
    if not isinstance(value, list) or any(type(item) not in (str, int) for item in value):
        raise place.error('expected a list of names, such as ["A", "B"]')
    labels = list(map(str, value))
    for label in (own for own, count in Counter(labels).items() if count > 1):
        raise place.error(f"'{label}' is listed twice; remove one")
    return labels


def read_states(node: Section, place: Place) -> Sequence[str]:
    labels = _labels(node.get("states", list(BINARY)), place)
    if not labels or any(map(_RESERVED_IN_STATE.search, labels)):
        raise place.error("list at least one state, and keep , | and ; out of their names")
    return labels


def _network(nodes: Mapping[str, Section], states: States) -> Outline:
    parents = {}
    groups: dict[str, list[str]] = {}
    for node, own in nodes.items():
        place = Place(f"nodes.{node}.parents")
        parents[node] = _labels(own.get("parents", []), place)
        check_declared(parents[node], states, place)
        owner = _table_owner(node, nodes, states)
        groups.setdefault(owner, [owner]).extend([node] * (node != owner))
    shared = [group for group in groups.values() if len(group) > 1]
    owners = groups if any("p" in own for own in nodes.values()) else ()
    check_tables(([*parents[node], node] for node in nodes if owners), states)
    reader = RowReader(states)
    tables = {owner: _table(owner, nodes[owner], parents[owner], reader) for owner in owners}
    return Outline(states, Dag(parents), shared, tables)


def _table_owner(node: str, nodes: Mapping[str, Section], states: States) -> str:
    if "same_as" not in nodes[node]:
        return node
    owner, place = str(nodes[node]["same_as"]), Place(f"nodes.{node}.same_as")
    check_declared([owner], states, place)
    if "p" in nodes[node] or "same_as" in nodes[owner]:
        raise place.error("name the node that has the table, and give no `p` beside it")
    return owner


def _table(node: str, own: Section, parents: list[str], reader: RowReader) -> list[list[Row]]:
    place, states = Place(f"nodes.{node}.p"), reader.states
    if "p" not in own:
        raise place.error("the table is missing; add it")
    table = own["p"]
    if not parents or any(map(is_drawn, table if isinstance(table, list) else [table])):
        return ordered_rows(parents, states, [], place, reader.read(table, node, place))
    labelled = _labelled(table, parents, place)
    rows = [(where, labels, reader.read(row, node, where)) for where, labels, row in labelled]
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


def _field(document: Section, states: States) -> Outline:
    for node, own in node_sections(document).items():
        for key in own.keys() - {"states", *WORDING_KEYS}:
            raise Place(f"nodes.{node}").error(f"a model with potentials takes no `{key}`")
    if not isinstance(listed := document["potentials"], list) or not listed:
        raise ModelError("start each potential with [[potentials]], in double brackets")
    places = [Place(f"potential {number}") for number in range(1, len(listed) + 1)]
    scopes = [_scope(own, place, states) for own, place in zip(listed, places, strict=True)]
    check_tables(scopes, states)
    potentials = [
        (scope, _values(own.get("values"), list(scope), place, states))
        for own, scope, place in zip(listed, scopes, places, strict=True)
    ]
    return Outline(states, UndirectedGraph.from_cliques(scopes, states), potentials=potentials)


def _scope(potential: object, place: Place, states: States) -> Nodes:
    own = section(potential, place, ["nodes", "values"])
    scope = _labels(own.get("nodes"), Place(f"{place.name}, nodes"))
    check_declared(scope, states, place)
    return tuple(scope)


def _values(values: object, scope: list[str], place: Place, states: States) -> list[list[Fraction]]:
    at = Place(f"{place.name}, values")
    if is_drawn(values):
        return ordered_rows(scope, states, [], place, read_weight(values, at, whole_steps=True))
    entries = [
        (where, labels, read_weight(entry, where, whole_steps=True))
        for where, labels, entry in _labelled(values, scope, at)
    ]
    return ordered_rows(scope, states, entries, place)
