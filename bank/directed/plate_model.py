"""Plate diagrams: a small drawing stands for a large graph and its product."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any, NamedTuple

from pgmquiz.bank.directed.plates import (
    SIZE_OF,
    Conditional,
    Sizes,
    bracketed,
    conditionals,
    copies,
    plate_figure,
    settings,
    unrolled,
    written_out,
)
from pgmquiz.bank.directed.products import product_part, reread
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes.directed import (
    CROSSING_ARROW_ONCE,
    IGNORE_PLATES,
    INNER_PLATE_ONLY,
    LOSE_PARENT,
    REPEAT_SHARED,
)
from pgmquiz.bank.parts import Ask, Choice, Count, Expression, Matching, Product
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.plates import ONE_PLATE, THREE_PLATES, TWO_PLATES, Diagram, Variable
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Edge
from pgmquiz.solver.graphs.factorization import factorization

_VERSIONS = ("right", "repeated", "lost", "both")
_ROLES = {
    "observed": ("observed", "data"),
    "latent": ("latent", "hidden", "latent variable"),
    "parameter": ("parameter", "param"),
    "constant": ("constant", "fixed"),
}
_SIZES = {"i": (5, 20), "j": (3, 8), "k": (2, 6)}
_PAIR = dict.fromkeys(SIZE_OF, 2)


class Faults(NamedTuple):
    """Two faults make four formulas, so that no majority vote finds the right one."""

    repeated: str  # a node whose factor, with those beside it in its plate, is written too deep
    under: str  # the plates that it is then written in
    lost: Edge
    order: Sequence[str] = _VERSIONS


@dataclass(frozen=True)
class Scene:
    """With `faults` the joint is chosen from a list. Without, it is written out for two copies."""

    story: Diagram
    sizes: Sizes
    faults: Faults | None = None
    in_symbols: bool = False  # whether the arrows are counted by a formula


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick({"easy": ONE_PLATE, "medium": TWO_PLATES, "hard": THREE_PLATES}[level])
    variables = tuple(
        own._replace(kind="hidden" if rng.chance(0.5) else "fixed") if own.kind == "either" else own
        for own in story.variables
        if not own.optional or rng.chance(0.5)
    )
    used = [index for index in SIZE_OF if any(index in own.plates for own in variables)]
    sizes = {index: rng.between(*_SIZES[index]) for index in used}
    require(len(set(sizes.values())) == len(sizes), "the plates must differ in size")
    faults = None if level == "easy" else _draw_faults(rng, conditionals(variables))
    return Scene(story._replace(variables=variables), sizes, faults, level == "hard")


def _draw_faults(rng: Rng, factors: Sequence[Conditional]) -> Faults:
    inner = dict.fromkeys(own.plates for own in factors if len(own.plates) > 1)
    moves = [(own.child.name, "i" + own.plates) for own in factors if "i" not in own.plates]
    moves += [(own.child.name, plates) for own in factors if own.plates == "i" for plates in inner]
    crossing = [(a.name, b.name) for a, b in _arrows(factors) if a.plates != b.plates]
    return Faults(*rng.pick(moves), rng.pick(crossing), rng.shuffled(_VERSIONS))


def _arrows(factors: Iterable[Conditional]) -> list[tuple[Variable, Variable]]:
    return [(parent, own.child) for own in factors for parent in own.parents]


def _version(factors: Sequence[Conditional], faults: Faults, name: str) -> list[Conditional]:
    [home] = [own.plates for own in factors if own.child.name == faults.repeated]
    version = []
    for child, parents, plates in factors:
        moves = child.name == faults.repeated or (plates == home and home not in ("", "i"))
        if name in ("lost", "both"):
            parents = tuple(own for own in parents if (own.name, child.name) != faults.lost)
        deeper = moves and name in ("repeated", "both")
        version.append(Conditional(child, parents, faults.under if deeper else plates))
    return version


def _role(variable: Variable, variables: Sequence[Variable]) -> str:
    if variable.kind != "hidden":
        return "observed" if variable.kind == "seen" else "constant"
    with_data = {index for own in variables if own.kind == "seen" for index in own.plates}
    return "parameter" if with_data.isdisjoint(variable.plates) else "latent"


def pose(scene: Scene) -> Problem:
    variables, sizes = scene.story.variables, scene.sizes
    factors = conditionals(variables)
    roles = {own.name: _role(own, variables) for own in sorted(variables)}
    figures = {"plates": plate_figure(variables)}
    if scene.faults:
        joint: Ask[Any] = _chosen_joint(factors, scene.faults)
    else:
        joint = _written_joint(factors)
        seen = [name for own in variables if own.kind == "seen" for name in copies(own, _PAIR, {})]
        figures["unrolled"] = graph_figure(unrolled(factors, _PAIR), seen)
    place = {own.name: index for index, own in enumerate(variables)}
    wiring = frozenset((place[a.name], place[b.name]) for a, b in _arrows(factors))
    return Problem(
        [
            Matching("roles", roles, options=list(_ROLES), aliases=_ROLES, points=2),
            joint,
            _nodes(factors, sizes),
            _arrow_count(scene, factors),
        ],
        identity=(tuple((v.kind, v.plates) for v in variables), wiring, tuple(sizes.items())),
        facts={"size_of": SIZE_OF, "factors": factors, "by_child": _by_child(factors, sizes)},
        figures=figures,
    )


def _chosen_joint(factors: Sequence[Conditional], faults: Faults) -> Choice:
    return Choice(
        "joint",
        "right",
        options=faults.order,
        points=2,
        mistakes={REPEAT_SHARED: "repeated", LOSE_PARENT: "lost"},
        facts={
            "formulas": {name: bracketed(_version(factors, faults, name)) for name in _VERSIONS},
            "ranges": [i for a, b in _arrows(factors) for i in a.plates if i not in b.plates],
        },
    )


def _written_joint(factors: Sequence[Conditional]) -> Product:
    part = product_part(unrolled(factors, _PAIR))
    twice = written_out([own._replace(plates="i") for own in factors], _PAIR)
    repeated = replace(part.value, scopes=tuple((*parents, node) for node, parents in twice))
    return Product(part.id, part.value, points=2, slips={REPEAT_SHARED: repeated, **part.slips})


def _size(plates: Iterable[str], sizes: Sizes) -> int:
    return prod(sizes[index] for index in plates)


def _nodes(factors: Sequence[Conditional], sizes: Sizes) -> Count:
    counts = [_size(own.plates, sizes) for own in factors]
    return Count(
        "nodes",
        sum(counts),
        mistakes={IGNORE_PLATES: len(factors)},
        slips={INNER_PLATE_ONLY: sum(_size(own.plates[-1:], sizes) for own in factors)},
        facts={"counts": counts},
    )


def _arrow_count(scene: Scene, factors: Sequence[Conditional]) -> Ask[Any]:
    arrows, sizes = _arrows(factors), scene.sizes
    either = [[i for i in sizes if i in a.plates + b.plates] for a, b in arrows]
    both = [[i for i in a.plates if i in b.plates] for a, b in arrows]
    counts = [_size(own, sizes) for own in either]
    facts = {"arrows": list(zip(arrows, either, counts, strict=True)), "total": sum(counts)}
    if scene.in_symbols:
        return Expression(
            "arrows",
            _polynomial(either),
            symbols={SIZE_OF[index]: "count" for index in sizes},
            points=2,
            mistakes={CROSSING_ARROW_ONCE: _polynomial(both)},
            facts=facts,
        )
    wrong = {CROSSING_ARROW_ONCE: sum(_size(own, sizes) for own in both)}
    slips = {IGNORE_PLATES: len(arrows)}
    return Count("arrows", sum(counts), points=2, mistakes=wrong, slips=slips, facts=facts)


def _polynomial(terms: Iterable[Iterable[str]]) -> str:
    counts = Counter("".join(SIZE_OF[index] for index in own) for own in terms)
    ordered = sorted(counts.items(), key=lambda term: -len(term[0]))
    return " + ".join(term if term and n == 1 else f"{n}{term}" for term, n in ordered)


def _by_child(factors: Sequence[Conditional], sizes: Sizes) -> list[tuple[Variable, int, int, int]]:
    """Each node with parents: its copies, the parents of one copy, and the arrows into them all."""
    rows = []
    for child, parents, plates in factors:
        count, first = _size(plates, sizes), dict.fromkeys(plates, 1)
        if each := sum(len(copies(parent, sizes, first)) for parent in parents):
            rows.append((child, count, each, count * each))
    return rows


def recompute(scene: Scene) -> dict[str, object]:
    """Unroll the plates, and count what is there."""
    variables, sizes = scene.story.variables, scene.sizes
    factors = conditionals(variables)
    keys: dict[str, object] = {
        "roles": _roles_by_copies(variables),
        "nodes": sum(len(copies(own.child, sizes, {})) for own in factors),
        "arrows": _interpolated(scene) if scene.in_symbols else _unrolled_arrows(factors, sizes),
    }
    if faults := scene.faults:
        versions = {n: written_out(_version(factors, faults, n), _PAIR) for n in _VERSIONS}
        right = written_out(factors, _PAIR)
        [keys["joint"]] = [name for name, own in versions.items() if own == right]
    else:
        keys["product"] = factorization(reread(unrolled(factors, _PAIR)))
    return keys


def _roles_by_copies(variables: Sequence[Variable]) -> dict[str, str]:
    """With no data at all, the latent variables vanish and the parameters stay."""
    seen = "".join(own.plates for own in variables if own.kind == "seen")
    empty = {index: int(index not in seen) for index in SIZE_OF}
    names = {"seen": "observed", "fixed": "constant"}
    return {
        own.name: names.get(own.kind, "parameter" if copies(own, empty, {}) else "latent")
        for own in variables
    }


def _unrolled_arrows(factors: Sequence[Conditional], sizes: Sizes) -> int:
    return sum(len(parents) for _, parents in written_out(factors, sizes))


def _interpolated(scene: Scene) -> str:
    """The count is linear in each size, so the sizes 0 and 1 determine it."""
    factors, terms = conditionals(scene.story.variables), []
    for corner in settings(scene.sizes, _PAIR):
        sizes = {index: number - 1 for index, number in corner.items()}
        if count := _unrolled_arrows(factors, sizes):
            lines = (SIZE_OF[i] if n else f"(1 - {SIZE_OF[i]})" for i, n in sizes.items())
            terms.append("*".join([str(count), *lines]))
    return " + ".join(terms)


FAMILY = Family(draw, pose, recompute)
