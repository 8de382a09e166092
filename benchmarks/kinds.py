"""Checking each kind of answer in Python, over HTTP and by the command.

Each key is new, and the answer is right but written otherwise. The time is for 20 terms or members,
and the growth is from 2. The command is also given as a multiple of starting Python with click.
"""

import shlex
from fractions import Fraction
from math import prod
from statistics import median
from string import ascii_uppercase

from commands import start_up
from processes import instructor
from rows import growth
from timing import timed

import pgmquiz
from pgmquiz.grader.check import KINDS

SIZES, CASES = (2, 20), 60


def key_and_answer(kind, size, rng):
    numbers = rng.sample(range(101, 1000), size)
    names, letters = [f"x{own}" for own in numbers], rng.sample(ascii_uppercase, size)

    def either_way(form, *items, between=", "):
        members = list(map(form.format, *items, strict=True))
        return (between.join(own) for own in (members, members[::-1]))

    match kind:
        case "number":
            return str(Fraction(sum(numbers), 1000)), " + ".join(f"0.{own}" for own in numbers)
        case "integer":
            return str(prod(numbers)), "*".join(map(str, numbers))
        case "boolean":
            return rng.choice([("yes", "Yes, they are"), ("no", "false")])
        case "choice":
            return letters[0], f"({letters[0].lower()})"
        case "multiple_choice":
            return either_way("{}", letters)
        case "matching":
            return either_way("{}: {}", range(1, size + 1), letters)
        case "set":
            return either_way("{}", names)
        case "set_of_sets":
            return either_way("{{{}, y}}", names)
        case "arrows":
            return either_way("{} -> y", names)
        case "ordering":
            return ", ".join(names), " ".join(names).upper()
        case "factorization":
            return either_way("p({} | y)", names, between=" ")
        case "expression":
            return either_way("{} n^{}", numbers, range(1, size + 1), between=" + ")
        case "vector":
            return (", ".join(map(form.format, numbers)) for form in ("{}/1000", "0.{}"))
        case "table":
            return ("; ".join(map(form.format, numbers)) for form in ("{}/1000, 1", "0.{}, 1"))
        case "grid":
            rows = ["".join(rng.choices("BW", k=5)) for _ in numbers]
            return "/".join(rows), "; ".join(map(" ".join, rows)).lower()


def measure(rng, folder):
    def case(kind, size):
        expected, response = key_and_answer(kind, size, rng)
        return {"response": response, "kind": kind, "expected": expected}

    def in_python(asked):
        assert pgmquiz.check(**asked).verdict == "correct", asked

    def over_http(asked):
        assert client.post("/api/v1/check", json=asked).json()["verdict"] == "correct", asked

    with instructor(folder / "bench.db") as client:
        for kind in KINDS:
            for name, check in {"Python": in_python, "HTTP": over_http}.items():
                small, large = (
                    median(timed(check, case(kind, size)) for _ in range(CASES)) for size in SIZES
                )
                yield growth(f"{kind}, {name}", small, large)
    for kind in KINDS:
        response, _, expected = map(shlex.quote, case(kind, SIZES[0]).values())
        command = f"check {response} --kind {kind} --expected {expected}"
        yield start_up(f"{kind}, command", command, folder)
