"""A row of counts to smooth, and what makes one worth asking about."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from pgmquiz.bank.learning.records import (
    Cases,
    Setting,
    given_by,
)
from pgmquiz.bank.rng import Rng
from pgmquiz.grader.exercise import Level
from pgmquiz.solver.learning.counting import CountedRow, Fit

PSEUDO_COUNTS = (Fraction(1, 2), Fraction(1), Fraction(2), Fraction(3))
# To be solved for. A whole number is marked exactly, which working in decimals can miss.
_SOUGHT = (Fraction(1, 4), Fraction(1, 2), Fraction(3, 2), Fraction(5, 2))
Use = Literal["entries", "row", "joint", "posterior"]
USES: dict[Level, Use] = {"easy": "entries", "medium": "joint", "hard": "posterior"}


@dataclass(frozen=True)
class Scene:
    """With its parents at `setting`, one state of `node` is `seen`, and a `rare` one is not.

    The row is `used` for those two entries, or is asked for whole, and then perhaps used for a
    new case with the rare state. A `target` asks for the pseudo-count that gives that state this
    probability. An instructor's data may have seen every state. If it `is_plain`, it has no row
    that tells the mistakes apart.
    """

    data: Cases
    node: str
    pseudo: Fraction
    setting: Setting
    seen: str
    rare: str
    used: Use = "entries"
    target: Fraction | None = None
    is_plain: bool = False

    @property
    def parents(self) -> tuple[str, ...]:
        return self.data.graph.parents[self.node]

    @property
    def new(self) -> dict[str, str]:
        return given_by(self.data, self.node, self.setting) | {self.node: self.rare}


def draw_target(rng: Rng, pseudo: Fraction, cases: int, scale: int) -> Fraction:
    other = rng.pick([own for own in _SOUGHT if own != pseudo])
    return other / (cases + scale * other)


def asked_row(scene: Scene, fitted: Fit) -> CountedRow:
    return fitted.tables[scene.node][scene.setting]


def are_limits_apart(scene: Scene, fitted: Fit) -> bool:
    counted = asked_row(scene, fitted)
    raw, scale = Fraction(counted.counts[scene.seen], counted.seen), len(counted.counts)
    # Of two states, one is unseen only if the other is all that was seen.
    return abs(raw - Fraction(1, scale)) >= Fraction(1, 10) and (raw < 1 or scale == 2)


def is_dull(scene: Scene, fitted: Fit) -> bool:
    """Whether the posterior is just the prior, or even."""
    if scene.used != "posterior":
        return False
    priors, chances = zip(*posterior_factors(scene, fitted).values(), strict=True)
    weights = set(map(Fraction.__mul__, priors, chances, strict=True))
    return len(set(chances)) == 1 or len(weights) == 1


def posterior_factors(scene: Scene, fitted: Fit) -> dict[str, tuple[Fraction, Fraction]]:
    """For each state of the first parent, the new case's first, its entry and that of the node."""
    cause, new = scene.parents[0], scene.new
    worlds = {state: new | {cause: state} for state in (new[cause], *fitted.states[cause])}
    return {s: (fitted.entry(cause, w), fitted.entry(scene.node, w)) for s, w in worlds.items()}
