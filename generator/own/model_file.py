"""An instructor's model file, which docs/own-models.md describes."""

import json
from collections.abc import Mapping
from dataclasses import replace
from hashlib import blake2b
from os import PathLike
from pathlib import Path

from pgmquiz.bank.own.material import Data, Material
from pgmquiz.generator.own.data_file import DATA_FILES, read_data
from pgmquiz.generator.own.sizes import check_count, check_states
from pgmquiz.generator.own.symbols import chosen_symbols
from pgmquiz.solver.errors import ModelError, SolverError
from pgmquiz.solver.files import MODEL_FILES, load_model
from pgmquiz.solver.files.edges import has_link
from pgmquiz.solver.files.rows import Place, check_declared
from pgmquiz.solver.files.sections import Section, parse_toml, section
from pgmquiz.solver.files.toml import MODEL_KEYS, PROBLEM_KEYS, WORDING_KEYS, read_outline
from pgmquiz.solver.outlines import Outline
from pgmquiz.solver.text import read_source

_KEYS = (*PROBLEM_KEYS, *MODEL_KEYS, "model", "data", "columns", "records")


def read_material(source: str | PathLike[str], folder: Path = Path()) -> Material:
    """A TOML, BIF, UAI or edge file, a table of data, or edges. Paths start at `folder`."""
    path, written = folder / source, str(source)
    is_toml = path.suffix.casefold() == ".toml"
    name = written if is_edges(written) else str(path)
    text = read_source(path) if is_toml else ""
    try:
        if is_toml:
            return _material(name, section(parse_toml(text), Place("the file"), _KEYS), path.parent)
        key = "data" if path.suffix.casefold() in DATA_FILES else "model"
        return _material(name, {key: written}, folder)
    except SolverError as error:
        raise ModelError(f"{name}: {str(error).removeprefix(f'{name}: ')}") from None


def is_edges(text: str) -> bool:
    return has_link(text) and Path(text).suffix.casefold() not in (*MODEL_FILES, *DATA_FILES)


def _material(source: str, document: Section, folder: Path) -> Material:
    outline, data, notices = _contents(document, folder)
    check_count(outline.states)
    check_states(outline, is_data=bool(data))
    declared = document.get("nodes")
    nodes: Mapping[str, Section] = declared if isinstance(declared, dict) else {}
    symbols = chosen_symbols(list(outline.states), _texts(nodes, "symbol"))
    names = {name: name.replace("_", " ") for name, own in symbols.items() if own != name}
    if data:
        records = [{symbols[name]: cell for name, cell in own.items()} for own in data.records]
        data = replace(data, records=records)
    if not isinstance(questions := document.get("question", {}), dict):
        raise ModelError("start the question with [question], in single brackets")
    return Material(
        source,
        outline.renamed(symbols),
        symbols,
        title=" ".join(_text(document, "title", Place("title")).split()),
        story=_text(document, "story", Place("story")),
        labels={symbols[name]: own for name, own in (names | _texts(nodes, "label")).items()},
        data=data,
        questions=questions,
        digest=_digest(document, outline, data),
        notices=notices,
    )


def digest_of(*contents: object) -> str:
    """Built assignments keep it, so it is made of plain values and none of our types."""
    return blake2b(json.dumps(contents, default=str).encode(), digest_size=8).hexdigest()


def _digest(document: Section, outline: Outline, data: Data | None) -> str:
    """Of all but the question. Another file counts by what it holds, and not by its name."""
    own = {key: document[key] for key in sorted(document.keys() - {"question", "model", "data"})}
    numbers = (outline.tables, outline.potentials) if "model" in document else ()
    return digest_of(own, outline.states, outline.graph.edges, numbers, data and data.records)


def _contents(document: Section, folder: Path) -> tuple[Outline, Data | None, list[str]]:
    if len(given := [key for key in ("model", "data", "potentials") if key in document]) > 1:
        raise ModelError(f"give only one of {' and '.join(given)}")
    if "data" in document:
        return *read_data(_text(document, "data", Place("data")), document, folder), []
    for key in sorted(document.keys() & {"columns", "records"}):
        raise Place(key).error('it goes with a line such as data = "cases.csv"')
    if "model" not in document:
        outline = read_outline(document)
        return outline, None, outline.model().notices
    name = _text(document, "model", Place("model"))
    model = load_model(name if is_edges(name) else folder / name)
    if not isinstance(nodes := document.get("nodes", {}), dict):
        raise Place("nodes").error("the model has the nodes; label one in a section like [nodes.A]")
    check_declared(nodes, model.states, Place("nodes"))
    for node, own in nodes.items():
        section(own, Place(f"nodes.{node}"), WORDING_KEYS)
    return Outline.of(model), None, model.notices


def _text(holder: Section, key: str, place: Place) -> str:
    if not isinstance(value := holder.get(key, ""), str):
        raise place.error("write it as text in quotes")
    return value.strip()


def _texts(nodes: Mapping[str, Section], key: str) -> dict[str, str]:
    found = {node: _text(own, key, Place(f"nodes.{node}.{key}")) for node, own in nodes.items()}
    return {node: text for node, text in found.items() if text}
