"""Small classes for the tests of build, grade, regrade and stats."""

import csv
import json
import os
from pathlib import Path
from unittest.mock import patch

ASSIGNMENT = """title = "Homework 1"

[[problems]]
family = "naive-bayes"
level = "easy"

[[problems]]
id = "paths"
family = "d-separation"
level = "easy"
points = 2
"""
ROSTER = "id,name,email\n007,Zoë One,one@example.org\n042,Student Two,two@example.org\n"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (123),Final Score\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,,10.00,(read only)\n"
    "Zoë One,51,007,one@example.org,Lab A,9,90\n"
    "Student Two,52,042,two@example.org,Lab B,,\n"
    f'"Student, Test",53,,{"3f" * 20},Lab A,,\n'
)


def build(cli, *options, assignment=ASSIGNMENT, roster=ROSTER, secret="tests"):
    """The secret is fixed unless it is None, so that the tests see the same variants each time."""
    Path("hw1.toml").write_text(assignment, "utf-8")
    if roster is not None:
        Path("roster.csv").write_bytes(roster.encode() if isinstance(roster, str) else roster)
        options = ("--roster", "roster.csv", *options)
    with patch("secrets.token_hex", side_effect=lambda size: token(size, secret)):
        return cli("build", "hw1.toml", "-o", "hw1", "--workers", 1, *options)


def token(size, secret):
    return secret if size == 16 and secret else os.urandom(size).hex()


def manifest(folder="hw1"):
    return json.loads(Path(folder, "manifest.json").read_bytes())


def current(folder="hw1"):
    """The stored exercises that stand, by student and problem."""
    exercises = manifest(folder)["exercises"]
    return {(e["student"], e["problem"]): e for e in exercises if not e["retired"]}


def right_rows(exercises):
    return [(e["student"], e["id"], p["id"], p["answer"]) for e in exercises for p in e["parts"]]


def write_csv(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(cli, rows, *options, header=("student", "exercise", "part", "response")):
    write_csv("responses.csv", [header, *rows])
    return cli("grade", "hw1", "responses.csv", "-o", "results", "--workers", 1, *options)


def totals():
    return {row["student"]: row["total"] for row in read_csv("results/gradebook.csv")}


def files(folder):
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def fill_in(path, exercises):
    """Type the right answers into an answer file."""
    answers = iter(part["answer"] for exercise in exercises for part in exercise["parts"])
    lines = Path(path).read_text("utf-8").splitlines()
    typed = [line + next(answers) if line.startswith("(") else line for line in lines]
    Path(path).write_text("\n".join(typed), "utf-8")
