"""What a family is.

A *scene* is everything that is given: a model, a question, perhaps a story. `draw` makes one at
random, and anyone may write one by hand. `pose` turns a scene into a *problem*, whose parts have
keys. `recompute` finds the keys again from the scene alone, by another algorithm.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pgmquiz.bank.catalogue import MODES
from pgmquiz.bank.logarithms import LogBase, log_base
from pgmquiz.bank.own import Adapter
from pgmquiz.bank.parts import Ask
from pgmquiz.bank.rng import Rng
from pgmquiz.bank.working import Working
from pgmquiz.grader.exercise import Level, Mode
from pgmquiz.grader.figures import Figure


class Rejected(ValueError):
    """A scene that cannot be used. The message says what it would have needed."""


def require(condition: object, why: str) -> None:
    if not condition:
        raise Rejected(why)


def screen(aims: Mapping[str, bool]) -> None:
    """Reject a draw that misses an aim, before its parts are paid for."""
    for aim, is_met in aims.items():
        require(is_met, aim)


@dataclass(frozen=True)
class Problem:
    """The parts to ask, and what the template needs beyond the fields of the scene.

    Problems with equal `identity` are repeats, so it leaves out the story and the names.
    Without one, problems with equal keys are.
    `aims` say what makes the scene worth solving. A drawn scene that misses one is drawn again;
    one written by hand is issued with a warning.
    """

    parts: Sequence[Ask[Any]]
    identity: Hashable = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    figures: Mapping[str, Figure] = field(default_factory=dict)
    aims: Mapping[str, bool] = field(default_factory=dict)
    log: LogBase = field(default_factory=log_base)  # what its text means by a logarithm

    def missed_aims(self) -> list[str]:
        missed = [aim for aim, met in self.aims.items() if not met]
        return missed + [
            f"the mistake {mistake.id} must change the answer to '{part.id}'"
            for part in self.parts
            for mistake in part.undetectable()
        ]


@dataclass(frozen=True)
class Family[SceneT]:
    """Raise `revision` whenever a seed would give a different problem than before.

    A family that asks only about a small structure `counts_relabellings`: its problems' identities
    include the names and the story. `walk` records the steps that lead to some of the parts.
    `own` draws the scene from an instructor's model.
    """

    draw: Callable[[Rng, Level], SceneT]
    pose: Callable[[SceneT], Problem]
    recompute: Callable[[SceneT], Mapping[str, object]]
    revision: int = 1
    counts_relabellings: bool = False
    walk: Callable[[SceneT, Problem, Working], Mapping[str, Any]] | None = None
    own: Adapter[SceneT] | None = None

    @property
    def modes(self) -> tuple[Mode, ...]:
        return MODES if self.walk else ("worked", "bare")
