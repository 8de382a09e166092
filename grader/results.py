"""What marking returns."""

from typing import Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from .stored import Stored

Verdict = Literal["correct", "incorrect", "invalid"]


class PartResult(Stored, frozen=True, kw_only=True):
    """One marked answer. `invalid` means that it could not be judged, and should cost no attempt.

    `score` runs from 0 to 1. `diagnosis` is the id of a named mistake, or of another cause.
    `safe` says that no key can be worked out from the feedback.
    """

    verdict: Verdict
    score: float
    response: str
    read_as: str | None = None
    diagnosis: str | None = None
    feedback: str = ""
    safe: bool = True
    rule: str | UnsetType = UNSET  # how it was marked, which is recorded for a class

    def while_open(self) -> "PartResult":
        """What a student may see while attempts remain. A partial score would be a clue too."""
        score = float(self.verdict == "correct")
        if self.safe:
            return replace(self, score=score)
        return replace(self, score=score, diagnosis=None, feedback="", safe=True)


class ExerciseResult(Stored, frozen=True, kw_only=True):
    exercise: str
    student: str | None
    earned: float
    possible: float
    parts: dict[str, PartResult]

    @property
    def score(self) -> float:
        return self.earned / self.possible if self.possible else 0.0
