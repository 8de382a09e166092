"""Every release opens the manifests, results and database in tests/data/format-1 whole."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from classes import read_csv, totals
from servers import in_process
from support import DATA

import pgmquiz
from pgmquiz.classroom.archive import Archive
from pgmquiz.classroom.report import load_results

KEPT = DATA / "format-1"
TOKEN = "156".zfill(48)
FIRST, SECOND, DROPPED = (f"/work/{number:048}" for number in (185, 186, 187))


@pytest.fixture(autouse=True)
def copied(cli):
    shutil.copytree(KEPT, ".", dirs_exist_ok=True)


def stored(name):
    return json.loads((KEPT / name).read_bytes())


def as_far_as(now, then):
    """`now` without the fields that a later release has added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: as_far_as(now[name], own) for name, own in then.items() if name in now}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return list(map(as_far_as, now, then, strict=True))
    return now


def assert_holds(text, then):
    assert as_far_as(json.loads(text), then) == then


@pytest.mark.parametrize("folder", ["class", "exam", "set"])
def test_a_manifest_keeps_every_field_and_marks_as_it_did(folder):
    manifest, then = pgmquiz.load(folder), stored(f"{folder}/manifest.json")
    assert_holds(manifest.to_json(), then)
    assert_holds(b"".join(Archive.open(folder).chunks()), then)
    for exercise in then["exercises"]:
        for part in exercise["parts"]:
            answers = [part["answer"], *(own["answer"] for own in part["mistakes"])]
            results = [manifest.grade(exercise["id"], {part["id"]: own}) for own in answers]
            right, *wrong = (own.parts[part["id"]] for own in results)
            assert right.verdict == "correct"
            assert [own.diagnosis for own in wrong] == [own["id"] for own in part["mistakes"]]


@pytest.mark.parametrize(
    ("format", "name", "key"),
    [  # The first problem's key is 0.009 out of 0.0585.
        ("md", "out.md", r"\mathbf{2/13}"),
        ("tex", "out.tex", r"\mathbf{2/13}"),
        ("html", "out.html", "<mn>0.0585</mn>"),
        ("moodle", "out.xml", "0.0585"),
        ("blackboard", "out.txt", "0.0585"),
        ("canvas-json", "out.json", "0.0585"),
        ("qti21", "out.zip", "0.0585"),
        ("gradescope", "out.zip", '"2/13"'),
    ],
)
def test_a_class_is_exported(cli, format, name, key):
    words = ("--student", "001", "--solutions", "--format", format, "-o", name)
    assert cli("export", "class", *words).exit_code == 0
    content = Path(name).read_bytes()
    if zipfile.is_zipfile(name):
        with zipfile.ZipFile(name) as package:
            content = b"".join(map(package.read, package.namelist()))
    assert key.encode() in content


def test_a_class_is_built_again_without_moving_a_variant(cli):
    checked = cli("check-answers", "class/students/001/001-answers.txt")
    assert (checked.exit_code, "Invalid: 0." in checked.stdout) == (0, True)
    assert pgmquiz.build("hw1.toml", "class").drawn == 0
    then = stored("class/manifest.json")
    del then["generator"]
    assert_holds(Path("class/manifest.json").read_bytes(), then)


@pytest.mark.parametrize("folder", ["results", "set"])
def test_results_keep_every_field(folder):
    assert_holds(load_results(folder).to_json(), stored(f"{folder}/results.json"))


def test_the_same_responses_get_the_same_marks_tables_and_statistics():
    assert_holds(pgmquiz.stats("class", "results").to_json(), stored("results/stats.json"))
    tables = ["gradebook.csv", "grades.csv", "canvas.csv", "moodle.csv"]
    for name in tables:
        Path("results", name).unlink()
    report = pgmquiz.grade("class", "responses.csv", output="results", release=True)
    then = stored("results/results.json")
    for part in (own for result in then["results"] for own in result["parts"].values()):
        del part["feedback"]
    assert_holds(report.to_json(), {name: then[name] for name in ("adjustments", "results")})
    for name in tables:
        rows = read_csv(KEPT / "results" / name)
        assert as_far_as(read_csv(f"results/{name}"), rows) == rows


def test_a_further_regrade():
    """The first regrade gave Student 2 the four points of part (c)."""
    pgmquiz.regrade("class", "results", undo=1, allow_lower=True, apply=True)
    assert totals() == {"001": "59", "002": "20.37"}
    assert stored("results/results.json") == json.loads(
        Path("results/history/results-1.json").read_bytes()
    )
    change = pgmquiz.regrade("set", "set", problem="naive-bayes", tolerance="0.01", apply=True)
    assert [move[:3] for move in change.moves] == [("007", 1, 3)]
    assert pgmquiz.stats("set", "set").scores.students == 2


def rows_of(database):
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        found = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        names = {own["name"] for own in found} - {"alembic_version"}
        return {n: list(map(dict, connection.execute(f"SELECT * FROM {n}"))) for n in names}


@pytest.fixture
def site():
    with in_process("pgmquiz.db") as site:
        site.token = TOKEN
        yield site


def test_the_database_keeps_every_row():
    then = rows_of("pgmquiz.db")
    assert len(then) == 7 and all(then.values())
    with in_process("pgmquiz.db") as site:
        assert site.token is None
    assert as_far_as(rows_of("pgmquiz.db"), then) == then


def test_the_api_answers_as_it_did(site):
    for path, then in stored("api.json").items():
        assert_holds(site.staff("GET", path).content, then)
    gradebook = site.staff("GET", "/assignments/hw2/files/gradebook.csv").text
    assert "001,Student 1,student1@example.org,4,0,4,8,marked" in gradebook


def test_the_pages_show_what_was_stored(site):
    site.client.post("/instructor/sign-in", data={"token": TOKEN})
    site.client.cookies["pgmquiz-visitor"] = "visitor-1"
    problem = stored("api.json")[FIRST]["problems"][0]["id"]
    for path, words in {
        "/": "1 of 1 solved",
        "/practice/1": "Hint 1",
        SECOND: "3 Mar 2190, 18:00",
        f"{FIRST}/{problem}": 'value="0.16"',
        "/instructor/assignments/hw2": "dropped",
        "/instructor/assignments/hw2/student?id=001": "what?",
        "/instructor/assignments/hw2/student?id=002": "(replaced)",
        "/instructor/assignments/hw2/regrade": "Two figures will do",
        "/instructor/assignments/quiz": "They are out",
    }.items():
        assert words in site.client.get(path).text, path
    assert site.client.get(DROPPED).status_code == 404


def test_work_goes_on_in_the_database(site):
    def submit(link, answers, **headers):
        path = f"/api/v1{link}/problems/{stored('api.json')[link]['problems'][0]['id']}/submissions"
        return site.client.post(path, json={"answers": answers}, headers=headers).json()

    retry = submit(FIRST, {"a": "0.009", "b": "what?", "c": "0.9"}, **{"idempotency-key": "first"})
    assert (retry["number"], retry["counted"]) == (1, ["joint", "posterior"])
    assert submit(SECOND, {"c": "2/13"})["number"] == 2
    site.staff(
        "POST", "/assignments/hw2/regrades", json={"undo": 1, "allow_lower": True, "apply": True}
    )
    grades = site.staff("GET", "/assignments/hw2/grades").json()
    assert [own["earned"] for own in grades] == [2, 4, 1]
