"""Marking against a stored set of problems."""

import json
import shutil
from pathlib import Path

import pytest
from support import DATA, assert_fails

import pgmquiz

MANIFEST = DATA / "format-1/set/manifest.json"
STORED = json.loads(MANIFEST.read_bytes())
ALARMS = STORED["exercises"][0]["id"]
CLEAN = (
    "student,exercise,part,response\n"
    f"Zoë,{ALARMS},posterior,½\n"
    f"007,{ALARMS},posterior,2/3\n"
    f'007,{ALARMS},share,"0,375"\n'
    f"007,{ALARMS},rate,\\frac{{2}}{{3}}\n"
)


def grade(cli, content, *options):
    Path("responses.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return cli("grade", MANIFEST, "responses.csv", *options)


def test_check(cli):
    assert cli("check", "-2.5", "--kind", "number", "--expected", "-5/2").stdout.split("\n") == [
        *("correct", "Read as -2.5.", "")
    ]
    words = ["0.454", "--kind", "number", "--expected", "5/11", "--tolerance", "0.0005", "--json"]
    result = cli("check", *words)
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (0, "incorrect")
    assert_fails(cli("check", "1", "--kind", "number", "--expected", "5/0"), "the key '5/0'")


def test_marks_and_feedback(cli):
    first, second = json.loads(grade(cli, CLEAN, "--json").stdout)["results"]
    assert (first["student"], first["parts"]["posterior"]["read_as"]) == ("Zoë", "0.5")
    assert (second["student"], second["earned"], second["possible"]) == ("007", 2, 7)
    assert second["parts"]["posterior"]["diagnosis"] == "skip-absent"
    assert "leaves out the features that are 0" in grade(cli, CLEAN).stdout


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").replace('"0\t375"', "0,375").encode("utf-16"),
        CLEAN.replace(",", ";").replace('"0;375"', "0,375").encode(),
        ("Homework 1,,,\n\n" + CLEAN.replace("\n", "\n,,,\n")).encode(),
        CLEAN.replace(
            "student,exercise,part,response", "Student ID, Exercise ,PART,Answer"
        ).encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_marks(cli, saved):
    clean = json.loads(grade(cli, CLEAN, "--json").stdout)["results"]
    assert json.loads(grade(cli, saved, "--json").stdout)["results"] == clean


def test_bad_rows_are_listed_and_the_rest_are_marked(cli):
    bad = [f"a,{ALARMS}0,a,1", f"a,{ALARMS},zzz,1", f"a,{ALARMS},a,0,375", f"Zoë,{ALARMS},e,5/11"]
    result = grade(cli, CLEAN + "\n".join(bad), "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == 3
    assert [row["line"] for row in report["unused"]] == [2, 6, 7, 8]
    assert [marked["earned"] for marked in report["results"]] == [2, 2]
    assert "responses.csv, line 8: not marked: the row has more cells" in result.stderr


def test_an_unclosed_quote_costs_only_its_own_row(cli):
    content = CLEAN.replace("Zoë,", f'a,{ALARMS},a,"1\nZoë,')
    report = json.loads(grade(cli, content, "--json").stdout)
    assert [row["line"] for row in report["unused"]] == [2]
    assert [marked["earned"] for marked in report["results"]] == [0, 2]


def test_one_student_however_they_are_spelled(cli):
    rows = [f"ZOE\u0308\xa0,{ALARMS},a,3/8", f",{ALARMS},b,2/3"]
    report = json.loads(grade(cli, CLEAN + "\n".join(rows), "--json").stdout)
    assert [(r["student"], r["earned"]) for r in report["results"]] == [("Zoë", 1), ("007", 2)]
    assert "names no student" in report["unused"][0]["reason"]


def test_saved_results_keep_students_text_inert(cli):
    content = f"student,exercise,part,response\n=1+1,{ALARMS},a,\x1b[2J\n"
    assert "\x1b" not in grade(cli, content).stdout
    grade(cli, content, "-o", "out")
    assert Path("out/grades.csv").read_text("utf-8-sig").splitlines()[1] == f"'=1+1,{ALARMS},0,7"
    [result] = json.loads(Path("out/results.json").read_bytes())["results"]
    assert result["parts"]["share"]["response"] == "\x1b[2J"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header line"),
        ("exercise,part,response\n", "no responses"),
        ("exercise,part,response,response\nx,a,1,2\n", "two columns named 'response'"),
    ],
)
def test_a_bad_responses_file(cli, content, message):
    assert_fails(grade(cli, content), "responses.csv", message)


def edited(old, new):
    text = MANIFEST.read_text("utf-8")
    assert old in text
    return text.replace(old, new, 1).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged"),
        (MANIFEST.read_bytes()[:5000], "truncated"),
        (b"\xff\xfe\x00", "damaged"),
        (b"[1, 2]", "Expected `object`"),
        (b'{"format_version": 1, "x": ' + b"[" * 100_000, "damaged"),
        (edited('"format_version": 1', '"format_version": 2'), "upgrade pgmquiz"),
        (edited('"answer": "5/11"', '"answer": "5/0"'), "$.exercises[0].parts[4]"),
        (edited('"tolerance": "1/1000"', '"tolerance": "tight"'), "not a tolerance"),
        (edited('"tolerance"', '"tolerence"'), "unknown field `tolerence`"),
        (edited('"id": "rate"', '"id": "share"'), "two parts have the id"),
        (edited('"id": "score-2"', '"id": "score-3"'), "formula of 'posterior'"),
        (edited(ALARMS, "../escape"), "$.exercises[0].id"),
        (edited("figure:graph", "figure:other"), "figure 'other'"),
        (edited('"head": "x1"', '"head": "x9"'), "must join two nodes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_manifest_gets_one_message_and_leaves_nothing(cli, content, message):
    Path("set.json").write_bytes(content)
    Path("responses.csv").write_text(CLEAN, "utf-8")
    assert_fails(cli("grade", "set.json", "responses.csv", "-o", "out"), "set.json", message)
    assert_fails(cli("export", "set.json", "-o", "sheet.md"), "set.json", message)
    assert {path.name for path in Path().iterdir()} == {"set.json", "responses.csv"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_saved_by_windows(tmp_path, encoding):
    (tmp_path / "manifest.json").write_text(MANIFEST.read_text("utf-8"), encoding)
    assert pgmquiz.load(tmp_path) == pgmquiz.load(MANIFEST)


def test_missing_files_are_named(cli):
    assert_fails(cli("grade", "set.json", "responses.csv"), "set.json: No such file")
    shutil.copy(MANIFEST, "set.json")
    assert_fails(cli("grade", "set.json", "responses.csv"), "responses.csv: No such file")


def test_utf_8_is_never_taken_for_windows_text(cli):
    typed = ["2e^(4β)+12+2e^(-4β)", "ψ1(A,B)ψ2(B,C)/Z"]
    rows = [f's{n},{ALARMS},a,"{text}"' for n, text in enumerate(typed * 20)]
    report = json.loads(grade(cli, "\n".join([CLEAN.split()[0], *rows]), "--json").stdout)
    assert [marked["parts"]["share"]["response"] for marked in report["results"][:2]] == typed
