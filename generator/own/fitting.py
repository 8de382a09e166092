"""An instructor's model, checked against one family and with its question read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from pgmquiz.bank.catalogue import Entry, families
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import Key
from pgmquiz.bank.own.material import Kind, Material
from pgmquiz.bank.rng import Rng
from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.own.model_file import digest_of
from pgmquiz.generator.own.sizes import check_printable
from pgmquiz.generator.phrases import listed
from pgmquiz.solver.errors import SolverError, suggest
from pgmquiz.solver.files.entries import alternatives
from pgmquiz.solver.files.rows import Place

_NOUNS: dict[Kind, str] = {
    "dag": "a directed graph",
    "network": "a directed graph",
    "undirected": "an undirected graph",
    "field": "an undirected graph",
    "data": "a table of data",
}


@dataclass(frozen=True)
class Fitted:
    """`question` lists what each key may be. A problem that `is_fixed` is issued as written."""

    material: Material
    question: Mapping[str, Sequence[Any]]
    is_fixed: bool
    notices: Sequence[str]

    @property
    def digest(self) -> str:
        """It changes only if this family's problems would."""
        return digest_of(self.material.digest, sorted(self.question.items()))

    def drawn(self, rng: Rng) -> Own:
        return Own(rng, self.material, self.question)


def kind_taken(entry: Entry, material: Material) -> Kind | None:
    adapter = entry.load().own
    return next((kind for kind in material.kinds if adapter and kind in adapter.takes), None)


def fit(entry: Entry, material: Material) -> Fitted:
    adapter, kind = entry.load().own, kind_taken(entry, material)
    if adapter is None:
        raise GeneratorError(f"{entry.id} has a structure of its own, so it takes no model")
    if kind is None:
        wanted = listed(dict.fromkeys(_NOUNS[own] for own in adapter.takes), "or")
        raise GeneratorError(
            f"{material.source} is {_NOUNS[material.kinds[0]]}, and {entry.id} needs {wanted}"
        )
    try:
        if kind in ("network", "field"):
            check_printable(material.outline)
        question, unused = _question(entry, adapter, material)
    except SolverError as error:
        raise GeneratorError(f"{material.source}: {error}") from None
    is_settled = all(key.name in question for key in adapter.settled_by)
    is_fixed = is_settled and all(len(own) == 1 for own in question.values())
    notices = [f"{material.source}: {own}" for own in (*material.notices, *unused)]
    return Fitted(material, question, is_fixed and _has_fixed_numbers(material, kind), notices)


def _has_fixed_numbers(material: Material, kind: Kind) -> bool:
    if material.data:
        return list(material.data.counts) == [len(material.data.records)]
    outline = material.outline
    return kind in ("dag", "undirected") or (outline.has_numbers and outline.is_fixed)


def _question(
    entry: Entry, adapter: Adapter[Any], material: Material
) -> tuple[dict[str, list[Any]], list[str]]:
    """A family's own section replaces the general one. Every section is checked."""
    known = {own.id: own for own in (*families(), entry)}
    general = {name: own for name, own in material.questions.items() if name not in known}
    sections = {n: _section(known[n], material) for n in material.questions if n in known}
    unused = [name for name in general if name not in adapter.keys]
    if unused:
        adapters = filter(None, (own.load().own for own in known.values()))
        vocabulary = [*adapter.keys, *(name for own in adapters for name in own.keys)]
        for name in filter(lambda own: own not in vocabulary, unused):
            is_typo = get_close_matches(name, [*vocabulary, *known])
            hint = suggest(name, [*vocabulary, *known] if is_typo else adapter.keys)
            raise Place("question").error(f"there is no key or family '{name}'; {hint}")
    if entry.id in sections:
        return sections[entry.id], []
    keys = [key for name, key in adapter.keys.items() if name in general]
    notice = (
        f"{entry.id} does not use the question's {listed(unused)}; give it a section "
        f"[question.{entry.id}], which may be empty"
        if unused
        else ""
    )
    question = {key.name: _read(key, general[key.name], "question", material) for key in keys}
    return question, [notice] * bool(notice)


def _section(entry: Entry, material: Material) -> dict[str, list[Any]]:
    place, written = Place(f"question.{entry.id}"), material.questions[entry.id]
    keys = adapter.keys if (adapter := entry.load().own) else {}
    if not isinstance(written, dict):
        raise place.error(f"make it a section, [{place.name}]")
    for name in filter(lambda own: own not in keys, written):
        hint = suggest(name, keys) if keys else "remove it, as this family reads none"
        raise place.error(f"there is no key '{name}'; {hint}")
    return {name: _read(keys[name], own, place.name, material) for name, own in written.items()}


def _read(key: Key[Any], value: object, section: str, material: Material) -> list[Any]:
    place = Place(f"{section}.{key.name}")
    listed_values = alternatives(value, place)
    try:
        return [found for own in listed_values for found in key.read(own, material)]
    except SolverError as error:
        raise place.error(str(error)) from None
