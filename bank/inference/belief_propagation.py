"""Sum-product on a tree: each message sums up everything behind its sender."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from math import gcd, prod
from typing import Any

from pgmquiz.bank.family import Family, Problem
from pgmquiz.bank.figures import Positions
from pgmquiz.bank.inference.messages import Link, Messages
from pgmquiz.bank.inference.squares import factor_figure
from pgmquiz.bank.mistakes.undirected import SUM_EACH_POTENTIAL
from pgmquiz.bank.networks import numbers_of
from pgmquiz.bank.parts import Ask, Count
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.factor import Factor
from pgmquiz.solver.graphs.factorization import factor_graph
from pgmquiz.solver.inference.enumeration import tabulate, weight_table
from pgmquiz.solver.inference.propagation import Vertex, sum_product
from pgmquiz.solver.models import BINARY, RandomField


@dataclass(frozen=True)
class Scene:
    """A binary field of whole numbers, whose factor graph is a tree.

    The `inward` messages are asked on the way to Z and the marginal of `root`. Then `outward`, if
    there is one, leads to the marginal of its receiver.
    """

    field: RandomField
    root: str
    inward: tuple[Link, ...]
    outward: tuple[int, str] | None = None
    at: Positions | None = None


_ROW = {"A": 0, "f1": 1, "B": 2, "f2": 3, "C": 4, "f3": 5, "D": 6}
_CHAIN = {name: (0.8 * place, 0.0) for name, place in _ROW.items()}
_STAR = {**_CHAIN, "f3": (1.6, 0.8), "D": (2.4, 0.8)}
_FORK = {"A": (0.0, 0.0), "B": (0.0, 0.9), "f1": (0.7, 0.45)}
_FORK |= {"C": (1.5, 0.45), "f2": (2.3, 0.45), "D": (3.1, 0.45)}
# Where the square of a one-variable factor sits, from its variable.
_ABOVE, _LEFT, _RIGHT = (0.0, -0.8), (-0.8, 0.0), (0.8, 0.0)
# Tables on one variable. No two are in proportion, so using the wrong one always shows.
_LEANINGS = [[a, b] for a, b in permutations(range(1, 5), 2) if gcd(a, b) == 1]


def draw(rng: Rng, level: Level) -> Scene:
    inward: tuple[Link, ...]
    if level == "easy":
        lone = rng.pick([{"A": _ABOVE, "B": _ABOVE}, {"B": _ABOVE, "C": _ABOVE}])
        return _scene(rng, ["AB", "BC"], lone, _CHAIN, "B", ((0, "B"), (1, "B")))
    if level == "hard":
        lone = {"A": _LEFT, "B": _LEFT, "D": _RIGHT}
        outward = (0, rng.pick("AB"))
        return _scene(rng, ["ABC", "CD"], lone, _FORK, "C", ((0, "C"), (1, "C")), outward)
    if rng.chance(0.5):
        inward = ((2, "C"), ("C", 1), (1, "B"), (0, "B"))
        lone = dict.fromkeys(sorted(["C", rng.pick("AD")]), _ABOVE)
        return _scene(rng, ["AB", "BC", "CD"], lone, _CHAIN, "B", inward)
    inward = ((1, "B"), (2, "B"), ("B", 0), (0, "A"))
    lone = {"A": _LEFT, rng.pick("CD"): _RIGHT}
    return _scene(rng, ["AB", "BC", "BD"], lone, _STAR, "A", inward)


def _scene(
    rng: Rng,
    scopes: Sequence[str],
    lone: Positions,
    layout: Positions,
    root: str,
    inward: tuple[Link, ...],
    outward: tuple[int, str] | None = None,
) -> Scene:
    tables = [rng.sample([1, 1, 1, 2, 2, 3, 3, 4, 5], 2 ** len(scope)) for scope in scopes]
    tables += rng.sample(_LEANINGS, len(lone))
    states = dict.fromkeys(sorted(set("".join(scopes))), BINARY)
    at = dict(layout)
    for number, (node, (right, down)) in enumerate(lone.items(), start=len(scopes) + 1):
        at[f"f{number}"] = (at[node][0] + right, at[node][1] + down)
    field = RandomField(states, zip([*scopes, *lone], tables, strict=True))
    return Scene(field, root, inward, outward, at)


def pose(scene: Scene) -> Problem:
    field, trace = scene.field, sum_product(scene.field)
    messages = Messages(trace)
    inward = enumerate(scene.inward, start=1)
    parts: list[Ask[Any]] = [messages.ask_message(f"message-{n}", link) for n, link in inward]
    belief = messages.answered(scene.root)
    z = Count(
        "z",
        trace.total,
        slips={SUM_EACH_POTENTIAL: prod(factor.total for factor in field.factors)},
        follows=belief and belief.entry(0) + belief.entry(1),
    )
    parts += z, messages.ask_marginal("marginal", scene.root, z)
    last = scene.outward[1] if scene.outward else scene.root
    if scene.outward:
        parts += (
            messages.ask_message("outward", scene.outward),
            messages.ask_marginal("other", last),
        )
    graph = factor_graph(field.states, [factor.scope for factor in field.factors])
    asked = [trace.messages[link] for link in messages.asked]
    asked += trace.beliefs[scene.root], trace.beliefs[last]
    return Problem(
        parts,
        identity=(numbers_of(field), graph.nodes.index(scene.root), graph.nodes.index(last)),
        facts={"trace": trace, "worlds": weight_table(field, {last: "1"})},
        figures={"graph": factor_figure(graph, at=scene.at)},
        aims={"no message or belief may be flat": all(len(set(f.values)) > 1 for f in asked)},
    )


def _behind(field: RandomField, sender: Vertex, receiver: Vertex) -> list[Factor]:
    """The factors on the sender's side of an edge."""
    if isinstance(sender, int):
        own = field.factors[sender]
        return [own, *(f for n in own.scope if n != receiver for f in _behind(field, n, sender))]
    others = [i for i, f in enumerate(field.factors) if sender in f.scope and i != receiver]
    return [factor for other in others for factor in _behind(field, other, sender)]


def recompute(scene: Scene) -> dict[str, object]:
    """A message is the total weight of all the worlds of the part of the tree behind it."""
    field, table = scene.field, weight_table(scene.field)
    keys: dict[str, object] = {"z": table.total, "marginal": table.share({scene.root: "1"}).value}
    links = {f"message-{n}": link for n, link in enumerate(scene.inward, start=1)}
    if scene.outward:
        links["outward"] = scene.outward
        keys["other"] = table.share({scene.outward[1]: "1"}).value
    for name, link in links.items():
        [node] = [end for end in link if isinstance(end, str)]
        behind = tuple(_behind(field, *link))
        keys[name] = [tabulate(field, behind, {node: state}).total for state in BINARY]
    return keys


FAMILY = Family(draw, pose, recompute)
