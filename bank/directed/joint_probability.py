"""A joint probability is a product of table entries, and not a product of marginals."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from pgmquiz.bank.directed.worlds import ones_only
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes.directed import ONE_FOR_ZERO, ONE_WORLD_ONLY, PRODUCT_OF_MARGINALS
from pgmquiz.bank.mistakes.enumeration import UNWEIGHTED_AVERAGE
from pgmquiz.bank.networks import numbers_of, story_network
from pgmquiz.bank.parts import Ask, Number, Probability, Vector
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.graphs.factorization import factor_graph, factorization
from pgmquiz.solver.inference.elimination import probability
from pgmquiz.solver.inference.enumeration import weight_table
from pgmquiz.solver.models import BayesNet, Event


@dataclass(frozen=True)
class Scene:
    """A binary network without loops. The event is the `world`, less the nodes left `open`."""

    story: TwoCauses
    net: BayesNet
    world: Event
    open: Nodes = ()

    @property
    def event(self) -> Event:
        return {node: state for node, state in self.world.items() if node not in self.open}


class Marginal(NamedTuple):
    """For each row of a table: its parents' probabilities, then its chance of 1."""

    terms: list[tuple[Fraction, ...]]
    one: Fraction

    def of(self, state: str) -> Fraction:
        return self.one if state == "1" else 1 - self.one


# The roles in the event, then those left open. Each of the latter has to be summed out.
_CASTS = {
    "easy": (
        ("risk cause effect", ""),
        ("cause rival effect", ""),
        ("cause effect sign", ""),
    ),
    "medium": (
        ("cause effect sign", "rival"),
        ("cause rival sign", "effect"),
        ("cause rival effect", "risk"),
        ("risk cause effect", "rival"),
        ("risk rival effect", "cause"),
    ),
    "hard": (
        ("cause effect sign", "risk rival"),
        ("risk effect sign", "cause rival"),
        ("cause rival sign", "risk effect"),
        ("cause sign second_sign", "rival effect"),
    ),
}


def draw(rng: Rng, level: Level) -> Scene:
    story = rng.pick(STORIES)
    named, left_open = map(str.split, rng.pick(_CASTS[level]))
    net = story_network(rng, story, named + left_open)
    world = {node: "1" if rng.chance(0.6) else "0" for node in net.states}
    require(len(set(world.values())) == 2, "the world must need an entry and a complement")
    return Scene(story, net, world, tuple(story.happenings[role].node for role in left_open))


def _marginals(net: BayesNet) -> dict[str, Marginal]:
    found: dict[str, Marginal] = {}
    for node in net.graph.order:
        terms = [
            (*(found[parent].of(state) for parent, state in row.items()), net.row(node, row)["1"])
            for row in net.settings(net.graph.parents[node])
        ]
        found[node] = Marginal(terms, Fraction(sum(map(prod, terms))))
    return found


def pose(scene: Scene) -> Problem:
    net, event, product = scene.net, scene.event, factorization(scene.net.graph)
    # Only then are the parents of a node independent, as the marginals below assume.
    require(not factor_graph(product.nodes, product.scopes).has_loop, "the graph must have no loop")
    marginals = _marginals(net)
    joints, singles = _joints(scene, marginals), _singles(event, marginals)
    apart = _apart(event, marginals)
    require(apart, "each value in the event must be possible")
    value = joints[-1].value / apart
    follows = joints[-1] / prod(singles.entry(i) for i in range(len(event)))
    ratio = Number("ratio", value, mistakes={PRODUCT_OF_MARGINALS: 1}, follows=follows)
    *others, last = event
    cases = [{**own, last: event[last]} for own in net.settings(others)]
    return Problem(
        [*joints, singles, ratio],
        identity=(numbers_of(net), tuple((s, n in event) for n, s in scene.world.items())),
        facts={
            "event": event,
            "factors": product,
            "marginals": marginals,
            "apart": apart,
            "joint": joints[-1],
            "last": last,
            "cases": [(case, probability(net, case)) for case in cases],
        },
        figures={"graph": graph_figure(net.graph)},
        aims={"the dependence must show": not Fraction(3, 4) < value < Fraction(4, 3)},
    )


def _apart(event: Event, marginals: dict[str, Marginal]) -> Fraction:
    """The probability that the event would have if its variables were independent."""
    return prod((marginals[node].of(state) for node, state in event.items()), start=Fraction(1))


def _joints(scene: Scene, marginals: dict[str, Marginal]) -> list[Ask[Any]]:
    """The probability of the world, and of the event if that is wider."""
    own = [scene.net.entry(node, scene.world) for node in scene.net.graph.order]
    world = Probability(
        "world",
        prod(own),
        points=2,
        decimal=True,
        mistakes={PRODUCT_OF_MARGINALS: _apart(scene.world, marginals)},
        slips={ONE_FOR_ZERO: ones_only(scene.net, scene.world)},
        facts={"entries": own},
    )
    if not scene.open:
        return [world]
    table = weight_table(scene.net, scene.event)
    event = Probability(
        "event",
        table.total,
        points=2,
        decimal=True,
        mistakes={
            PRODUCT_OF_MARGINALS: _apart(scene.event, marginals),
            ONE_WORLD_ONLY: world.value,
        },
        follows=world + (table.total - world.value),
        facts={"table": table},
    )
    return [world, event]


def _singles(event: Event, marginals: dict[str, Marginal]) -> Vector:
    def averaged(own: Marginal) -> Marginal:
        return own._replace(one=sum((row[-1] for row in own.terms), Fraction(0)) / len(own.terms))

    return Vector(
        "marginals",
        [marginals[node].of(state) for node, state in event.items()],
        points=2,
        decimal=True,
        probability=True,
        labels=[f"{node}={state}" for node, state in event.items()],
        slips={UNWEIGHTED_AVERAGE: [averaged(marginals[n]).of(s) for n, s in event.items()]},
    )


def recompute(scene: Scene) -> dict[str, object]:
    """By variable elimination."""
    singles = [probability(scene.net, {node: state}) for node, state in scene.event.items()]
    joint = probability(scene.net, scene.event)
    world = probability(scene.net, scene.world)
    return {"world": world, "event": joint, "marginals": singles, "ratio": joint / prod(singles)}


FAMILY = Family(draw, pose, recompute)
