"""Chain, fork or collider: the name, the two verdicts, and the dependence shown in numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from pgmquiz.bank.conditioning.focus import in_focus, narrowed, with_focus
from pgmquiz.bank.conditioning.identities import tables_by_role
from pgmquiz.bank.conditioning.junctions import candidates
from pgmquiz.bank.conditioning.triples import TRIPLE, triple_states
from pgmquiz.bank.family import Family, Problem, require
from pgmquiz.bank.figures import graph_figure
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.enumeration import (
    SKIP_NORMALISING,
    SUM_OVER_EVIDENCE,
    UNWEIGHTED_AVERAGE,
)
from pgmquiz.bank.mistakes.independence import (
    CLUE_BLOCKS,
    IGNORE_DESCENDANTS,
    MISREAD_ARROWS,
    NO_ARROW_INDEPENDENT,
    OBSERVED_COLLIDER_BLOCKS,
)
from pgmquiz.bank.networks import story_network
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.own.casting import Casting, is_handy
from pgmquiz.bank.own.drawn import Own
from pgmquiz.bank.own.excerpts import excerpt
from pgmquiz.bank.parts import Ask, Choice, Probability, YesNo
from pgmquiz.bank.reals import as_fraction
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.separation.misreadings import trap
from pgmquiz.bank.stories.two_causes import STORIES, TwoCauses
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.graphs.directed import Nodes
from pgmquiz.solver.graphs.separation import is_separated, separation
from pgmquiz.solver.inference.elimination import probability, weight
from pgmquiz.solver.inference.enumeration import weight_table
from pgmquiz.solver.inference.total_probability import total_probability
from pgmquiz.solver.models import BayesNet, Event


@dataclass(frozen=True)
class Scene:
    """A network with the path first, middle, last. A chain runs in that direction."""

    story: TwoCauses | None
    net: BayesNet
    first: str
    middle: str
    last: str
    news: str = "1"  # the value that `first` turns out to have
    clue: str | None = None  # a fourth node, joined to the middle one alone
    is_drawn: bool = True  # if not, the student reads the arrows from the tables
    uses_independence: bool = False  # whether to ask for a number on the independent side too
    focus: Event = field(default_factory=dict)

    @property
    def query(self) -> Event:
        return in_focus(self.focus, self.last)


_NAMES = {
    "chain": ("chain", "head-to-tail", "head-to-tail node", "serial"),
    "fork": ("fork", "tail-to-tail", "tail-to-tail node", "common cause", "diverging"),
    "collider": (
        "collider",
        "head-to-head",
        "head-to-head node",
        "v-structure",
        "common effect",
        "converging",
    ),
}
# With the article, or else it would be read as the label of the first option.
_ALIASES = {shape: (*own, *(f"a {name}" for name in own)) for shape, own in _NAMES.items()}
_OPPOSITE = {"fork": "collider", "collider": "fork"}
_SHIFT_AIM = "news of one end must move the belief in the other by 0.02, to show the dependence"
_OPEN = ("before", "after")  # the numbers that are asked where the path is open
# The roles along the path, then the clue. Half are colliders, to balance the verdicts.
_CASTS = (
    *[("cause", "effect", "sign", "second_sign")] * 4,
    *[("sign", "effect", "second_sign", "cause"), ("second_sign", "effect", "sign", "cause")] * 2,
    *[("cause", "effect", "rival", "sign"), ("rival", "effect", "cause", "sign")] * 4,
)


def draw(rng: Rng, level: Level) -> Scene:
    story, roles = rng.pick(STORIES), rng.pick(_CASTS)[: 4 if level == "hard" else 3]
    first, middle, last, *clue = (story.happenings[role].node for role in roles)
    return Scene(
        story,
        story_network(rng, story, roles),
        *(first, middle, last),
        news="1" if level == "easy" else rng.pick("01"),
        clue=clue[0] if clue else None,
        is_drawn=level != "medium",
        uses_independence=level == "medium",
    )


def _stage(rng: Rng, level: Level, own: Own, nodes: Nodes, focus: Event) -> Scene:
    net, (first, middle, last, *clue) = excerpt(own.net, nodes), nodes
    if level != "easy" and not own.asked(TRIPLE):
        focus = {**focus, first: rng.pick(net.states[first])}
    return Scene(
        None,
        net,
        *(first, middle, last),
        news=focus[first],
        clue=clue[0] if clue else None,
        is_drawn=level != "medium",
        uses_independence=level == "medium" and bool(weight(net, in_focus(focus, first, middle))),
        focus=narrowed(focus, net),
    )


def _conditions(scene: Scene) -> dict[str, list[str]]:
    """What is observed in each verdict."""
    conditions = {"marginal": [], "conditional": [scene.middle]}
    return conditions | ({"clue": [scene.clue]} if scene.clue else {})


def _evidence(scene: Scene, shape: str) -> dict[str, Event]:
    """What is given in each number."""
    seen, news = in_focus(scene.focus, scene.middle), {scene.first: scene.news}
    opened, blocked = (seen, {}) if shape == "collider" else ({}, seen)
    if scene.clue:
        opened = in_focus(scene.focus, scene.clue)
    evidence: dict[str, Event] = {"before": opened, "after": opened | news}
    return evidence | ({"blocked": blocked | news} if scene.uses_independence else {})


def pose(scene: Scene) -> Problem:
    net, triple = scene.net, (scene.first, scene.middle, scene.last)
    paths = separation(net.graph, [scene.first], [scene.last]).paths
    require([own.nodes for own in paths] == [triple], "the three nodes must form the only path")
    shape = paths[0].junctions[0].shape
    require(shape != "chain" or all(paths[0].forward or ()), "a chain must run from first to last")
    slips = {MISREAD_ARROWS: _OPPOSITE[shape]} if shape in _OPPOSITE else {}
    name = Choice("shape", shape, options=list(_NAMES), aliases=_ALIASES, slips=slips)
    verdicts = [_verdict(scene, shape, *condition) for condition in _conditions(scene).items()]
    query, evidence = scene.query, _evidence(scene, shape)
    numbers = _numbers(scene, shape, evidence)
    shift = abs(as_fraction(numbers[1].value) - as_fraction(numbers[0].value))
    tables = tables_by_role(net, list(dict.fromkeys([*triple, *net.states])))
    return Problem(
        [name, *verdicts, *numbers],
        identity=with_focus((tables, scene.news), scene.focus),
        facts={
            "shape": shape,
            "path": paths[0],
            "query": query,
            "evidence": evidence,
            "check": total_probability(net, query, evidence["before"], over=scene.first),
        },
        figures={"graph": graph_figure(net.graph)},
        aims={_SHIFT_AIM: shift >= Fraction(1, 50)},
    )


def _verdict(scene: Scene, shape: str, name: str, given: list[str]) -> Ask[bool]:
    paths = separation(scene.net.graph, [scene.first], [scene.last], given)
    caught = CLUE_BLOCKS if name == "clue" and shape != "collider" else trap(paths)
    mistakes = {caught: not paths.value} if caught else {}
    facts = {"paths": paths}
    return YesNo(
        name, paths.value, about="independence", mistakes=mistakes, block="verdict", facts=facts
    )


def _numbers(scene: Scene, shape: str, evidence: dict[str, Event]) -> list[Probability]:
    if shape == "collider":
        before, after = _through_collider(scene, evidence["before"], evidence["after"])
    else:
        before, after = (_through_middle(scene, name, evidence[name]) for name in _OPEN)
    parts = [before, replace(after, points=2, mistakes={_sees_no_link(scene, shape): before.value})]
    if given := evidence.get("blocked"):
        entry = scene.net.entry(scene.last, {**given, **scene.query})
        parts.append(Probability("blocked", entry, decimal=True))
    return parts


def _sees_no_link(scene: Scene, shape: str) -> NamedMistake:
    if shape == "collider":
        return IGNORE_DESCENDANTS if scene.clue else OBSERVED_COLLIDER_BLOCKS
    return CLUE_BLOCKS if scene.clue else NO_ARROW_INDEPENDENT


def _through_collider(scene: Scene, before: Event, after: Event) -> Iterator[Probability]:
    """Two shares of one table of weights."""
    query, table = scene.query, weight_table(scene.net, before)
    prior = scene.net.entry(scene.last, query)
    for name, share in zip(_OPEN, (table.share(query), table.share(query, after)), strict=True):
        slips = {SUM_OVER_EVIDENCE: prior, SKIP_NORMALISING: share.joint}
        yield Probability(name, share.value, slips=slips, block="number", facts={"share": share})


def _through_middle(scene: Scene, name: str, given: Event) -> Probability:
    """The belief in the middle node, then an average of the last node's table."""
    net, middle = scene.net, scene.middle
    average = total_probability(net, scene.query, given, over=middle)
    # Of two states, one is enough.
    cases = (
        [in_focus(scene.focus, middle)] if net.sizes[middle] == 2 else list(net.settings([middle]))
    )
    facts: dict[str, object] = {"average": average}
    if set(given) == set(net.graph.parents[middle]):
        beliefs = [net.entry(middle, {**given, **case}) for case in cases]
    elif given:
        table = weight_table(net, given, about=[middle])
        facts["shares"] = shares = [table.share(case) for case in cases]
        beliefs = [share.value for share in shares]
    else:
        facts["priors"] = priors = [total_probability(net, own, {}, scene.first) for own in cases]
        beliefs = [prior.value for prior in priors]
    facts["beliefs"] = list(zip(cases, beliefs, strict=True))
    column = [net.entry(scene.last, {**case, **scene.query}) for case in net.settings([middle])]
    slips = {UNWEIGHTED_AVERAGE: Fraction(sum(column), len(column))}
    return Probability(name, average.value, decimal=True, slips=slips, block="number", facts=facts)


def recompute(scene: Scene) -> dict[str, object]:
    net, ends = scene.net, ([scene.first], [scene.last])
    entering = len({scene.first, scene.last} & set(net.graph.parents[scene.middle]))
    shape = ("fork", "chain", "collider")[entering]
    verdicts = {
        name: is_separated(net.graph, *ends, own) for name, own in _conditions(scene).items()
    }
    numbers = {
        name: probability(net, scene.query, given)
        for name, given in _evidence(scene, shape).items()
    }
    return {"shape": shape, **verdicts, **numbers}


_CASTING = Casting(
    [TRIPLE], candidates, _stage, pose, lambda scene: is_handy(scene.net), triple_states
)
FAMILY = Family(draw, pose, recompute, own=Adapter(_CASTING.draw, ["network"], _CASTING.keys))
