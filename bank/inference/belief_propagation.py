"""Sum-product on a tree: each message sums up everything behind its sender."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from dataclasses import field as attribute
from itertools import permutations
from math import gcd, prod
from typing import Any

from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import Positions
from pgmquiz.bank.inference.messages import Link, Messages
from pgmquiz.bank.inference.squares import factor_figure
from pgmquiz.bank.inference.trees import inward_links, tree_for
from pgmquiz.bank.mistakes.undirected import SUM_EACH_POTENTIAL
from pgmquiz.bank.networks import numbers_of
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.keys import GIVEN, QUERY
from pgmquiz.bank.own.letters import spare_letters
from pgmquiz.bank.own.questions import asked_about, query_and_evidence
from pgmquiz.bank.parts import Ask, Count, Number
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.factor import Factor
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.graphs.factorization import factor_graph
from pgmquiz.solver.inference.elimination import eliminate
from pgmquiz.solver.inference.enumeration import tabulate, weight_table
from pgmquiz.solver.inference.propagation import Vertex, sum_product
from pgmquiz.solver.models import BINARY, Event, RandomField


@dataclass(frozen=True)
class Scene:
    """A field whose factor graph is a tree.

    The `inward` messages are asked on the way to Z and the marginal of `root`. Then `outward`, if
    there is one, leads to the marginal of its receiver.
    """

    field: RandomField
    root: str
    inward: tuple[Link, ...]
    outward: tuple[int, str] | None = None
    at: Positions | None = None
    states: tuple[str, str] = ("1", "1")  # those asked about, in the two marginals
    given: Event = attribute(default_factory=dict)  # each has one of the last factors
    is_network: bool = False  # whose tables are the other factors
    is_whole: bool = True  # no variable of the model was left out
    is_plain: bool = False  # the model leaves no way to avoid a flat message


_MOST_ROWS = 16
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


def draw_own(rng: Rng, level: Level, own: Own) -> Scene:
    is_network, is_written = isinstance(own.graph, Dag), own.asked(QUERY) is not None
    observed = 0 if is_written or not is_network else 1 if level == "easy" else 2
    query, given = query_and_evidence(rng, own, observed)
    require(len(query) == 1, "the query must be about one node")
    [(root, state)] = query.items()
    field, has_idle_nodes = tree_for(own, root, given, is_written or own.asked(GIVEN) is not None)
    scopes = [factor.scope for factor in field.factors]
    links = tuple(inward_links(scopes, root, products=level != "easy"))
    is_plain = has_idle_nodes or (own.has_fixed_numbers and not is_written)
    scene = Scene(
        field,
        root,
        links,
        states=(state, ""),
        given=given,
        is_network=is_network,
        is_whole=len(field.states) == len(own.states),
        is_plain=is_plain,
    )
    goes_on = level == "hard" and not is_written and len(links) > 1
    return _with_outward(rng, own, scene) if goes_on else scene


def _with_outward(rng: Rng, own: Own, scene: Scene) -> Scene:
    """Go on to a neighbour of the root, if one has something to learn from that side."""
    trace = sum_product(scene.field)
    onward = [
        (sender, node)
        for sender, factor in enumerate(scene.field.factors)
        for node in factor.scope
        if scene.root in factor.scope and node != scene.root and node not in scene.given
        if not _is_flat(trace.messages[sender, node]) and all(trace.beliefs[node].values)
    ]
    if not onward:
        return scene
    sender, node = rng.pick(onward)
    states = scene.states[0], asked_about(rng, own, node)[node]
    return replace(scene, outward=(sender, node), states=states)


def _is_flat(factor: Factor) -> bool:
    return len(set(factor.values)) == 1


def _parts(scene: Scene, messages: Messages) -> list[Ask[Any]]:
    numbered = enumerate(scene.inward, start=1)
    parts: list[Ask[Any]] = [messages.ask_message(f"message-{n}", link) for n, link in numbered]
    z = (Count if messages.are_whole else Number)(
        "z",
        messages.trace.total,
        decimal=not messages.are_whole,
        slips={SUM_EACH_POTENTIAL: prod(factor.total for factor in scene.field.factors)},
        follows=messages.total(scene.root),
    )
    parts += z, messages.ask_marginal("marginal", scene.root, scene.states[0], z)
    if scene.outward:
        parts.append(messages.ask_message("outward", scene.outward))
        parts.append(messages.ask_marginal("other", scene.outward[1], scene.states[1]))
    return parts


def pose(scene: Scene) -> Problem:
    field, trace = scene.field, sum_product(scene.field)
    messages = Messages(trace)
    parts = _parts(scene, messages)
    last = scene.outward[1] if scene.outward else scene.root
    graph = factor_graph(field.states, [factor.scope for factor in field.factors])
    asked = [trace.messages[link] for link in messages.asked]
    asked += trace.beliefs[scene.root], trace.beliefs[last]
    aims = {
        "no message or belief may have equal entries, as a slip could go unseen": (
            scene.is_plain or not any(map(_is_flat, asked))
        ),
        "the query must be neither certain nor impossible": (
            0 < trace.marginal(scene.root)[scene.states[0]] < 1
        ),
    }
    identity = numbers_of(field), graph.nodes.index(scene.root), graph.nodes.index(last)
    facts = {"trace": trace, **_check(scene, last), **spare_letters(field.states, "Zuv")}
    facts["in_binary"] = set(field.states.values()) == {BINARY}
    return Problem(parts, identity, facts, {"graph": factor_figure(graph, at=scene.at)}, aims)


def _check(scene: Scene, last: str) -> dict[str, Any]:
    """One entry of the last belief by another route: a table, unless that would be long."""
    field, checked = scene.field, {last: scene.states[bool(scene.outward)]}
    fixed = {**checked, **scene.given}
    is_short = prod(size for node, size in field.sizes.items() if node not in fixed) <= _MOST_ROWS
    if is_short:
        return {"checked": checked, "worlds": weight_table(field, fixed), "elimination": None}
    return {"checked": checked, "elimination": eliminate(field, [last], scene.given)}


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
    keys: dict[str, object] = {"z": table.total}
    keys["marginal"] = table.share({scene.root: scene.states[0]}).value
    links = {f"message-{n}": link for n, link in enumerate(scene.inward, start=1)}
    if scene.outward:
        links["outward"] = scene.outward
        keys["other"] = table.share({scene.outward[1]: scene.states[1]}).value
    for name, link in links.items():
        [node] = [end for end in link if isinstance(end, str)]
        behind = tuple(_behind(field, *link))
        keys[name] = [tabulate(field, behind, {node: state}).total for state in field.states[node]]
    return keys


_OWN = Adapter(draw_own, ["field", "network"], settled_by=[QUERY], extras=[GIVEN])
FAMILY = Family(draw, pose, recompute, own=_OWN)
