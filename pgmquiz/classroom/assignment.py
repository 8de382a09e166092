"""The assignment file, which docs/class.md describes."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from pgmquiz.bank.catalogue import LEVELS, MODES, Entry, families, select
from pgmquiz.bank.conventions import DEFAULT
from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.export.page import revised_page
from pgmquiz.generator.own.customs import Customs, read_customs
from pgmquiz.generator.own.fitting import Fitted, fit
from pgmquiz.generator.own.model_file import read_material
from pgmquiz.grader.course import Page, Purpose, Slot
from pgmquiz.grader.errors import GraderError, unknown
from pgmquiz.grader.exercise import HINTS_WITHOUT_RESULTS
from pgmquiz.grader.marking import as_typed
from pgmquiz.grader.tolerance import read_tolerance
from pgmquiz.solver.errors import ModelError, SolverError
from pgmquiz.solver.files.rows import Place
from pgmquiz.solver.files.sections import Section, parse_toml, section
from pgmquiz.solver.text import read_source

MAX_COUNT, MAX_PROBLEMS, MAX_POINTS = 50, 500, 10_000
_KEYS = ("family", "id", "level", "points", "count", "tolerance", "hints", "mode", "model")
_CUSTOMS = ("conventions", "templates")
_PAGE_KEYS = Page.__struct_fields__
_FILE_KEYS = ("title", "purpose", *_PAGE_KEYS, *_CUSTOMS)
_ALL_HINTS = 4
# By purpose: how many hints a sheet has by default, and at most.
_HINTS = {
    "homework": (HINTS_WITHOUT_RESULTS, HINTS_WITHOUT_RESULTS),
    "exam": (0, HINTS_WITHOUT_RESULTS),
    "practice": (_ALL_HINTS, _ALL_HINTS),
}


class Recipe(NamedTuple):
    """What a problem is drawn from."""

    entry: Entry
    own: Fitted | None


class Plan(NamedTuple):
    title: str
    purpose: Purpose
    page: Page
    problems: tuple[Slot, ...]
    recipes: dict[str, Recipe]  # by the id of the problem
    customs: Customs


def read_assignment(path: Path) -> Plan:
    try:
        return _plan(parse_toml(read_source(path)), as_typed(path.stem), path.parent)
    except (ModelError, GeneratorError) as error:
        raise ModelError(f"{path}: {error}") from None


def _plan(document: Section, stem: str, folder: Path) -> Plan:
    section(document, Place("the file"), [*_FILE_KEYS, "problems"])
    title, listed = document.get("title", stem), document.get("problems")
    if not isinstance(title, str):
        raise Place("title").error("put it in quotes")
    if not isinstance(listed, list) or not listed:
        raise ModelError("start each problem with [[problems]], in double brackets")
    purpose = _one_of(document, "purpose", get_args(Purpose), Place("the file"), "homework")
    places = [Place(f"problem {number}") for number in range(1, len(listed) + 1)]
    for key in (own for own in _FILE_KEYS if isinstance(listed[-1], dict) and own in listed[-1]):
        raise places[-1].error(f"{key} is for the whole file, so put it above [[problems]]")
    entries = [section(own, place, _KEYS) for own, place in zip(listed, places, strict=True)]
    # Chosen ids are set aside first, so that a default never takes one.
    taken: set[str] = set()
    for entry, place in zip(entries, places, strict=True):
        if "id" in entry:
            _claim(entry["id"], taken, place)
    customs, slots, recipes = _customs(document, folder), [], {}
    changed = {k: v for k, v in customs.conventions._asdict().items() if v != getattr(DEFAULT, k)}
    for entry, place in zip(entries, places, strict=True):
        recipe = _recipe(entry, place, folder)
        for slot in _slots(entry, recipe, place, purpose, taken):
            slots.append(replace(slot, conventions=changed))
            recipes[slot.id] = recipe
        if len(slots) > MAX_PROBLEMS:
            raise place.error(f"an assignment has at most {MAX_PROBLEMS} problems; split it")
    page = revised_page(Page(), {key: document.get(key) for key in _PAGE_KEYS})
    return Plan(" ".join(title.split()), purpose, page, tuple(slots), recipes, customs)


def _customs(document: Section, folder: Path) -> Customs:
    conventions, templates = map(document.get, _CUSTOMS)
    if not isinstance(templates, str | None):
        raise Place("templates").error("name a folder, in quotes")
    return read_customs(
        folder / conventions if isinstance(conventions, str) else conventions,
        None if templates is None else folder / templates,
        place="conventions",
    )


def _recipe(entry: Section, place: Place, folder: Path) -> Recipe:
    if "family" not in entry:
        raise place.error('it needs a line such as family = "naive-bayes"')
    if not (name := str(entry["family"]).strip()).endswith(".py"):
        name = _one_of(entry, "family", [own.id for own in families()], place)
    [family], model = select([name], folder), entry.get("model")
    if not isinstance(model, str | None):
        raise place.error('name the model in quotes, like model = "lawn.toml"')
    try:
        return Recipe(family, None if model is None else fit(family, read_material(model, folder)))
    except (SolverError, GeneratorError) as error:
        raise place.error(str(error)) from None
    except FileNotFoundError as error:
        raise place.error(f"its model needs {error.filename}; check that path") from None


def _claim(name: object, taken: set[str], place: Place) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][\w-]{0,59}", name, re.ASCII):
        raise place.error("an id starts with a letter, and has only letters, digits, - and _")
    if name.casefold() in taken:
        raise place.error(f"another problem has the id '{name}'")
    taken.add(name.casefold())


def _slots(
    entry: Section, recipe: Recipe, place: Place, purpose: Purpose, taken: set[str]
) -> Iterator[Slot]:
    family = recipe.entry.id
    mode = _one_of(entry, "mode", MODES, place, "bare")
    if mode not in (modes := recipe.entry.load().modes):
        raise place.error(f"{family} has only the modes {' and '.join(modes)}")
    if mode == "worked" and entry.get("points"):
        raise place.error("a worked example shows its solution, so it carries no points")
    stem = entry.get("id", family)
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    for index in range(_whole(entry, "count", 1, range(1, MAX_COUNT + 1), place)):
        is_chosen = index == 0 and "id" in entry
        name = next(own for own in names if is_chosen or own.casefold() not in taken)
        taken.add(name.casefold())
        yield Slot(
            id=name,
            family=family,
            level=_one_of(entry, "level", LEVELS, place, "medium"),
            mode=mode,
            points=_points(entry.get("points"), place),
            tolerance=_tolerance(entry.get("tolerance"), place),
            hints=_hints(entry, purpose, place),
            model=recipe.own.digest if recipe.own else "",
        )


def _one_of(
    entry: Section, key: str, known: Collection[str], place: Place, default: str = ""
) -> Any:
    value = str(entry.get(key, default)).strip().casefold()
    if value not in known:
        raise place.error(unknown(key, value, known))
    return value


def _whole(entry: Section, key: str, default: int, allowed: range, place: Place) -> int:
    value = entry.get(key, default)
    if type(value) is not int or value not in allowed:
        raise place.error(f"{key} must be a whole number from {allowed[0]} to {allowed[-1]}")
    return value


def _hints(entry: Section, purpose: Purpose, place: Place) -> int:
    default, most = _HINTS[purpose]
    if isinstance(entry.get("hints"), bool):
        return most if entry["hints"] else 0
    hints = _whole(entry, "hints", default, range(_ALL_HINTS + 1), place)
    if hints > most:
        raise place.error(
            f'hints 3 and 4 give results away; allow {most}, or set purpose = "practice"'
        )
    return hints


def _points(value: object, place: Place) -> int | float | None:
    if value is None:
        return None
    if (
        isinstance(value, bool)
        or not isinstance(value, int | Decimal)
        or not 0 <= float(Decimal(value)) <= MAX_POINTS
    ):
        raise place.error(f"points must be a number from 0 to {MAX_POINTS}, without quotes")
    return int(value) if value == int(value) else round(float(value), 2)


def _tolerance(value: object, place: Place) -> str | dict[str, str] | None:
    if isinstance(value, dict):
        return {part: _rule(own, place) for part, own in value.items()}
    return None if value is None else _rule(value, place)


def _rule(value: object, place: Place) -> str:
    try:
        read_tolerance(str(value), Fraction(1))
    except GraderError as error:
        raise place.error(str(error)) from None
    return str(value).strip().casefold()
