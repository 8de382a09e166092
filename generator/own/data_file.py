"""An instructor's table of data, whose columns are the nodes."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from pgmquiz.bank.own.material import MISSING, Data
from pgmquiz.generator.own.cells import Cells, as_number, has_decimal_commas, plain
from pgmquiz.generator.own.sizes import check_count
from pgmquiz.solver.errors import ModelError, suggest
from pgmquiz.solver.files.entries import read_entry
from pgmquiz.solver.files.rows import Place, check_declared
from pgmquiz.solver.files.sections import Section, section
from pgmquiz.solver.files.toml import WORDING_KEYS, read_outline, read_states
from pgmquiz.solver.models import BINARY
from pgmquiz.solver.outlines import Outline
from pgmquiz.solver.spreadsheets import Table, read_tables, tables_in
from pgmquiz.solver.text import USE_SLASHES
from pgmquiz.solver.workbooks import WORKBOOKS

DATA_FILES = (".csv", ".tsv", *WORKBOOKS)

_HIDDEN_STATES = ("1", "2")  # of a column that is wholly blank
_NODE_KEYS = ("states", "parents", "same_as", *WORDING_KEYS)


def read_data(source: str, document: Section, folder: Path) -> tuple[Outline, Data]:
    """`source` names a file, or is the table itself."""
    table = _table(source, folder)
    places = _places(table, document.get("columns"))
    if not isinstance(declared := document.get("nodes", {}), dict):
        raise Place("nodes").error("describe a column in a section like [nodes.A]")
    check_declared(declared, dict.fromkeys(places, ()), Place("nodes"))
    nodes = {n: section(declared.get(n, {}), Place(f"nodes.{n}"), _NODE_KEYS) for n in places}
    columns: dict[str, list[str]] = {}
    has_commas = has_decimal_commas(table)
    for names in _alike(nodes):
        listed = [
            read_states(nodes[name], Place(f"nodes.{name}.states"))
            for name in names
            if "states" in nodes[name]
        ]
        cells = Cells(table, listed[0] if listed else None, has_commas)
        columns |= {name: cells.column(places[name], name) for name in names}
        states = listed[0] if listed else _states([own for n in names for own in columns[n]])
        nodes |= {name: {"states": states, **nodes[name]} for name in names}
    records = [{name: columns[name][at] for name in places} for at in range(len(table.rows))]
    has_parents = any("parents" in own for own in nodes.values())
    return read_outline({"nodes": nodes}), Data(
        records, _counts(document, len(records)), has_parents
    )


def _alike(nodes: Mapping[str, Section]) -> list[list[str]]:
    """Columns that share a table have the same states, seen or not, and so have their parents."""

    def scope(name: str) -> list[str]:
        parents = nodes[name].get("parents")
        return [name, *map(str, parents if isinstance(parents, list) else ())]

    kinds = {name: name for name in nodes}
    for name, own in nodes.items():
        if (owner := str(own.get("same_as"))) in nodes:
            for one, other in zip(scope(name), scope(owner), strict=False):
                if one in kinds and other in kinds:
                    kinds = {n: kinds[other] if k == kinds[one] else k for n, k in kinds.items()}
    return [[n for n in nodes if kinds[n] == kind] for kind in dict.fromkeys(kinds.values())]


def _table(source: str, folder: Path) -> Table:
    def fit(cells: Sequence[str]) -> int:
        """The first line of several cells is the header. A title above it has one."""
        return min(2, sum(bool(cell.strip()) for cell in cells))

    is_inline = "\n" in source
    if is_inline and source.casefold().endswith(DATA_FILES):
        raise Place("data").error(f"the path has a line break; {USE_SLASHES}")
    tables = tables_in(source, "data", fit) if is_inline else read_tables(folder / source, fit)[0]
    if len(tables) > 1:
        raise ModelError(f"{source} has several sheets with data; save the one to use by itself")
    if not tables or not tables[0].rows:
        raise Place("data").error("it needs a line of column names, and then the records")
    for row in filter(lambda own: own.fault, tables[0].rows):
        raise Place(f"{tables[0].source}, line {row.line}").error(row.fault)
    return _with_look_alikes(tables[0])


def _with_look_alikes(table: Table) -> Table:
    """Under the headings A and B, the line a,b is a record if other records have such values."""
    names = {(at, plain(own).casefold()) for at, own in enumerate(table.headings) if own}
    seen = ((at, plain(own).casefold()) for row in table.rows for at, own in enumerate(row.cells))
    if not table.repeats or names.isdisjoint(seen):
        return table
    return table._replace(rows=sorted([*table.rows, *table.repeats]))


def _places(table: Table, wanted: object) -> dict[str, int]:
    names = list(map(plain, table.headings))
    if None not in map(as_number, names):
        raise Place(table.source).error("put a line of column names above the records")
    if wanted is None:
        wanted = [name for at, name in enumerate(names) if name or _has_cells(table, at)]
    if not isinstance(wanted, list) or not wanted or not all(isinstance(n, str) for n in wanted):
        raise Place("columns").error('list the columns to use, like ["Colour", "Ripe"]')
    check_count(wanted, ", with a list of `columns`")
    for name in wanted:
        if name not in names:
            raise Place("columns").error(f"there is no column '{name}'; {suggest(name, names)}")
        if not name or names.count(name) > 1:
            raise Place(table.source).error("give each column a name of its own")
    return {name: names.index(name) for name in wanted}


def _has_cells(table: Table, place: int) -> bool:
    return any(row.cells[place].strip() for row in table.rows)


def _states(cells: Sequence[str]) -> list[str]:
    """Sorted, so that the order of the records changes nothing."""
    if not (seen := set(cells) - {MISSING}):
        return list(_HIDDEN_STATES)
    if seen <= set(BINARY):
        return list(BINARY)
    return sorted(seen, key=str.casefold if None in map(as_number, seen) else Decimal)


def _counts(document: Section, total: int) -> list[int]:
    counts = read_entry(document.get("records", total), Place("records"), whole_steps=True)
    if any(own.denominator > 1 or not 1 <= own <= total for own in counts):
        raise Place("records").error(f"give a whole number from 1 to {total}, or a range of them")
    return list(map(int, counts))
