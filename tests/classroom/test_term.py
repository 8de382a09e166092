"""Whole runs: a term with 400 students, any number of workers, and commands that are killed."""

import json
import os
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest
from classes import build, current, files, grade, read_csv, right_rows, totals, write_csv

# Stops the process dead just before its n-th file is moved into place.
KILLED_AT = """
import os, signal, sys
from pgmquiz.cli import main
left, replace = int(sys.argv.pop(1)), os.replace
def dying(*paths):
    global left
    if not (left := left - 1):
        os.kill(os.getpid(), signal.SIGKILL)
    replace(*paths)
os.replace = dying
main()
"""


def roster(count):
    return "id,name,email\n" + "".join(
        f"{n:04},Student {n},s{n}@example.org\n" for n in range(count)
    )


def test_a_term_with_400_students(cli):
    assert build(cli, "--workers", 2, roster=roster(390)).exit_code == 0
    early = current()
    assert "New variants: 20." in build(cli, "--workers", 2, roster=roster(400)).stdout
    issued = current()
    assert {key: issued[key] for key in early} == early
    assert (
        len({(e["statement"], *(p["prompt"] for p in e["parts"])) for e in issued.values()}) == 800
    )
    assert len({(e["family"], e["model"]) for e in issued.values()}) == 800

    # Each student answers the posterior in one of five ways, and slips on verdicts by ability.
    rng, rows, expected, ways = Random(1), [], {}, []
    for student in (f"{n:04}" for n in range(395)):
        bayes, paths = issued[student, "naive-bayes"], issued[student, "paths"]
        part, way = bayes["parts"][4], rng.choice(["right", "right", "absent", "near", "date"])
        typed = {
            "right": part["answer"],
            "absent": next(m["answer"] for m in part["mistakes"] if m["id"] == "skip-absent"),
            "near": Fraction(part["answer"]) * Fraction("0.985"),
            "date": "11-May",
        }[way]
        if way == "absent" and abs(Fraction(typed) / Fraction(part["answer"]) - 1) <= 0.015:
            way = "near"
        slips = rng.randint(0, 1) if way == "right" else rng.randint(1, 4)
        rows += [
            (*row[:3], typed if row[2] == "posterior" else row[3]) for row in right_rows([bayes])
        ]
        for index, row in enumerate(right_rows([paths])):
            rows.append((*row[:3], {"yes": "no", "no": "yes"}[row[3]]) if index < slips else row)
        expected[student] = 5 + 2 * (way == "right") + (4 - slips) / 2
        ways.append(way)
    assert grade(cli, rows, "--workers", 2).exit_code == 0
    near = [student for student, way in zip(expected, ways, strict=True) if way == "near"]
    marked = totals()
    for student, points in expected.items():
        # A near miss may happen to be what rounding too early gives, which earns half.
        assert float(marked[student]) in (points, points + (student in near))
    assert len(read_csv("results/review.csv")) == ways.count("date")
    assert (
        len(list(Path("results/feedback").iterdir())) == len(read_csv("results/moodle.csv")) == 395
    )

    change = ["regrade", "hw1", "results", "--problem", 1, "--part", "e", "--tolerance", "1.5%"]
    assert [move["student"] for move in json.loads(cli(*change, "--json").stdout)["moves"]] == near
    cli(*change, "--apply")
    expected |= {student: expected[student] + 2 for student in near}
    assert {s: float(t) for s, t in totals().items() if t} == expected

    assert cli("stats", "hw1", "results").exit_code == 0
    stats = json.loads(Path("results/stats.json").read_bytes())
    points = np.array(list(expected.values()))
    posteriors = np.array([way in ("right", "near") for way in ways])
    assert (stats["missing"], stats["scores"]["students"]) == (5, 395)
    assert stats["scores"]["mean"] == pytest.approx(points.mean() / 9)
    assert stats["scores"]["deviation"] == pytest.approx(points.std(ddof=1) / 9)
    assert stats["scores"]["bins"] == np.histogram(points / 9, 10, (0, 1))[0].tolist()
    part = stats["parts"][4]
    assert part["difficulty"] == pytest.approx(posteriors.mean())
    assert part["invalid_rate"] == pytest.approx(ways.count("date") / 395)
    assert part["discrimination"] == pytest.approx(
        np.corrcoef(posteriors, points - 2 * posteriors)[0, 1]
    )
    [absent] = [own for own in stats["mistakes"] if own["mistake"] == "skip-absent"]
    assert (absent["students"], absent["chances"]) == (ways.count("absent"), 395)
    assert "skip-absent" in Path("results/stats.html").read_text("utf-8")


def test_versions_are_compared_and_unexplained_answers_counted(cli):
    build(cli, "--versions", 2, roster=None)
    first, second = (right_rows([current()[own, "naive-bayes"]]) for own in "AB")
    rows = [(f"a{n}", *row[1:]) for n in range(3) for row in first]
    rows += [
        (f"b{n}", *second[0][1:3], text) for n, text in enumerate(["1/100", "0.01", "1%", "0.02"])
    ]
    grade(cli, rows)
    stats = json.loads(cli("stats", "hw1", "results", "--json").stdout)
    assert stats["parts"][0]["unexplained"] == [["0.01", 3], ["0.02", 1]]
    assert [(v["version"], v["scores"]["students"], v["problems"]) for v in stats["versions"]] == [
        ("A", 3, {"naive-bayes": 1, "paths": 0}),
        ("B", 4, {"naive-bayes": 0, "paths": 0}),
    ]


def test_any_number_of_workers_gives_the_same_files(cli):
    # A small pool, so that many students draw alike and have to be settled.
    assignment = '[[problems]]\nfamily = "explaining-away"\nlevel = "hard"\ncount = 2\n'
    written = []
    for workers in (1, 3):
        build(cli, "--workers", workers, assignment=assignment, roster=roster(70))
        grade(cli, right_rows(current().values())[::2], "--workers", workers)
        written.append((files("hw1"), files("results")))
        shutil.rmtree("hw1")
        shutil.rmtree("results")
    assert written[0] == written[1]


def test_progress_is_shown_on_a_terminal_and_nowhere_else(cli):
    assert "Drawing" not in build(cli, roster=roster(9)).stderr
    Path("roster.csv").write_text(roster(30))
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "pgmquiz", "build", "hw1.toml", "--roster", "roster.csv"]
    subprocess.run([*command, "-o", "hw1"], stderr=theirs, stdout=subprocess.DEVNULL, check=True)
    shown = os.read(ours, 100_000).decode()
    assert all(words in shown for words in ("Drawing", "Writing", "100%"))


COMMANDS = {
    "build": ("build hw1.toml --roster more.csv -o hw1", [1, 2, 6]),
    "grade": ("grade hw1 late.csv -o results", [1, 2, 4, 7]),
    "regrade": ("regrade hw1 results --problem 2 --void --apply", [1, 2, 3, 7]),
    "stats": ("stats hw1 results", [1, 2]),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_killed_command_leaves_whole_files_and_can_be_run_again(cli, name):
    build(cli, roster=roster(2))
    rows = right_rows(current().values())
    grade(cli, rows[:3])
    write_csv("late.csv", [("student", "exercise", "part", "response"), *rows[3:16]])
    Path("more.csv").write_text(roster(3))
    command, stops = COMMANDS[name]

    def state():
        kept = {n: text for n, text in files(".").items() if not n.endswith(".tmp")}
        return {n: re.sub(rb'"when": ".*"', b"", text) for n, text in kept.items()}

    def restore():
        for folder in ("hw1", "results"):
            shutil.rmtree(folder)
        for path, content in start.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(content)

    start = state()
    assert cli(*command.split()).exit_code == 0
    end = state()
    for stop in stops:
        restore()
        killed = subprocess.run([sys.executable, "-c", KILLED_AT, str(stop), *command.split()])
        assert killed.returncode == -9
        assert state().keys() >= start.keys()
        assert all(text in (start.get(path), end.get(path)) for path, text in state().items())
        assert cli(*command.split()).exit_code == 0
        assert state() == end
        assert not list(Path().rglob("*.tmp"))
