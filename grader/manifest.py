"""The manifest: what was issued, frozen as data. Grading and export never re-run a seed."""

import json
from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import msgspec

from .errors import GraderError
from .exercise import Exercise
from .results import ExerciseResult
from .stored import Stored, pretty_json

FORMAT_VERSION: Literal[1] = 1


class Manifest(Stored, frozen=True, kw_only=True, dict=True):
    """A set of exercises with their keys and solutions. It is not for students' eyes."""

    format_version: Literal[1]
    generator: str = ""
    title: str = ""
    seed: str | None = None
    exercises: tuple[Exercise, ...]

    def __post_init__(self) -> None:
        if len(self._by_id) < len(self.exercises):
            twice = next(e.id for e in self.exercises if self._by_id[e.id.casefold()] is not e)
            raise GraderError(f"two exercises have the id '{twice}'")

    @cached_property
    def _by_id(self) -> dict[str, Exercise]:
        return {exercise.id.casefold(): exercise for exercise in self.exercises}

    def exercise(self, exercise_id: str) -> Exercise:
        if exercise_id.casefold() not in self._by_id:
            # The nearest id would be another variant, so none is suggested.
            raise GraderError(
                f"the manifest has no exercise '{exercise_id}'; check that the sheet and the "
                "manifest come from the same seed"
            )
        return self._by_id[exercise_id.casefold()]

    def grade(self, exercise_id: str, responses: Mapping[str, object]) -> ExerciseResult:
        return self.exercise(exercise_id).grade(responses)

    def to_json(self) -> str:
        return pretty_json(self)


class _Header(msgspec.Struct):
    format_version: int


def json_schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **msgspec.json.schema(Manifest),
    }


def load(path: str | PathLike[str]) -> Manifest:
    """Read a manifest file, or the manifest.json in a folder."""
    file = Path(path)
    if file.is_dir():
        file /= "manifest.json"
    try:
        # A shell on Windows saves redirected output as UTF-16, which JSON's own rule detects.
        content = file.read_bytes()
        text = content.decode(json.detect_encoding(content))
        version = msgspec.json.decode(text, type=_Header).format_version
        if version <= FORMAT_VERSION:
            return msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as fault:
        raise GraderError(
            f"{file} is damaged or is not a manifest: {fault}. Restore it from a copy, or "
            "generate it again with the same seed and --format json"
        ) from None
    raise GraderError(f"{file} has format version {version}; upgrade pgmquiz to read it")
