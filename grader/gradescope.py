"""Marking one Gradescope submission. Run as a module, it prints the content of results.json."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from .answer_files import check_part
from .blanks import without_key
from .course import Assignment
from .credit import total_points
from .exercise import part_letter
from .manifest import decode, load
from .problems import unquoted
from .results import PartResult
from .stored import Stored
from .submission import Attempt, Filing, Submission, read_submission

INDEX_FILE = "index.json"

Visibility = Literal["visible", "after_published"]
Json = dict[str, Any]

_MAX_REMARKS, _MAX_LINE = 100, 700
_EARLIER = "This is an earlier variant. It counts until you answer the new one."
_GROUP = (
    "This is a group submission, so it is not marked. Each student hands in their own answer "
    "file: submit again by yourself, and add no group members."
)


class Index(Stored, frozen=True):
    """Each student or version has a manifest to itself, so a run decodes nobody else's."""

    assignment: Assignment
    marks: Visibility
    by_address: dict[str, int]
    by_fingerprint: dict[str, int]  # for versions, which anybody may hand in


class _Check(NamedTuple):
    lines: list[str]
    passed: bool = False


def sheet_file(number: int) -> str:
    return f"manifests/{number}.json"


def results(root: Path) -> Json:
    source = root / "source"
    index = decode(source / INDEX_FILE, (source / INDEX_FILE).read_bytes(), Index)
    users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
    address = str(users[0].get("email") or "").strip().casefold() if users else ""
    if len(users) > 1:
        return _report(_Check([_GROUP]), [], index.marks)
    if not index.assignment.versions and address not in index.by_address:
        return _report(_Check([_unknown(address)]), [], index.marks)
    submission = read_submission(root / "submission")
    filing = _filing(source, index, address, submission)
    filing.add(submission)
    attempts = filing.attempts()
    return _report(_format_check(submission, attempts), attempts, index.marks)


def _unknown(address: str) -> str:
    return (
        f"The address '{address}' is not on the roster of this assignment, so nothing is marked. "
        "Submit from the account that has your course address, or send this message to your "
        "instructor, who can add the address and mark this submission again."
    )


def _filing(source: Path, index: Index, address: str, submission: Submission) -> Filing:
    sheets = {*index.by_fingerprint.values()} or {index.by_address[address]}
    is_settled = len(sheets) == 1
    if not is_settled:
        named = {unquoted(own.exercise).casefold() for _, own in submission.answers}
        sheets = {index.by_fingerprint[own] for own in named & index.by_fingerprint.keys()}
    variants = [own for n in sorted(sheets) for own in load(source / sheet_file(n)).exercises]
    return Filing(index.assignment, variants, variants[0].student if is_settled else None)


def _format_check(submission: Submission, attempts: Sequence[Attempt]) -> _Check:
    """It sees the parts only without their keys, so it cannot tell a right answer."""
    remarks = _shortened([*submission.faults, *submission.passed_over])
    if not submission.files:
        return _Check(["No answer file was found, so nothing is marked.", *remarks])
    findings = [
        check_part(f"{own.number}({part_letter(i)})", without_key(part), own.typed.get(part.id))
        for own in attempts
        for i, part in enumerate(own.exercise.parts)
    ]
    states = [finding.state for finding in findings]
    lines = [
        "This shows how your answers are read. It does not say whether they are right.",
        f"Invalid: {states.count('invalid')}. Blank: {states.count('blank')}. "
        f"Not marked: {len(submission.faults)}.",
        f"Answers were read from {', '.join(submission.files)}.",
        *remarks,
        *(f"Problem {own.number}: {_EARLIER}" for own in attempts if own.exercise.retired),
        "",
        *("  ".join(finding).rstrip() for finding in findings),
    ]
    return _Check(lines, {*states} == {"readable"} and not submission.faults)


def _shortened(remarks: Sequence[str]) -> list[str]:
    more = len(remarks) - _MAX_REMARKS
    return [*remarks[:_MAX_REMARKS], *[f"And {more} more."] * (more > 0)]


def _report(check: _Check, attempts: Sequence[Attempt], marks: Visibility) -> Json:
    """Gradescope hides the total for as long as it hides any test."""
    tests = [_test(own, marks) for own in attempts]
    first = {
        "name": "Format check",
        "status": "passed" if check.passed else "failed",
        "output": "\n".join(map(_plain, check.lines)),
        "visibility": "visible",
    }
    return {
        "score": total_points(test["score"] for test in tests),
        "visibility": marks,
        "stdout_visibility": "hidden",
        # In this format nothing that a student typed is taken as markup.
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [first, *tests],
    }


def _test(attempt: Attempt, visibility: Visibility) -> Json:
    exercise, result = attempt.exercise, attempt.marked()
    lines = [
        _plain(line)
        for index, part in enumerate(exercise.parts)
        for line in _comments(part_letter(index), part.points, result.parts[part.id])
    ]
    return {
        "name": f"Problem {attempt.number}. {exercise.title}".strip(". "),
        "score": round(result.score * attempt.possible, 9),
        "max_score": attempt.possible,
        "output": "\n".join([*lines, "", "Solution", "", exercise.solution]),
        "visibility": visibility,
    }


def _comments(letter: str, points: float, result: PartResult) -> Iterator[str]:
    verdict = result.verdict if result.response else "no answer"
    yield f"({letter}) {result.score * points:.4g} of {points:.4g}: {verdict}."
    if result.response:
        yield f"    You wrote: {result.response}"
        if result.read_as not in (None, result.response):
            yield f"    Read as: {result.read_as}"
        if result.feedback:
            yield f"    {result.feedback}"


def _plain(line: str) -> str:
    """One short line. A NUL, or half of a surrogate pair, could make the results unreadable."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line[:_MAX_LINE])
    return shown + "..." * (len(line) > _MAX_LINE)


if __name__ == "__main__":
    json.dump(results(Path(sys.argv[1])), sys.stdout, allow_nan=False)
