import json
import re
import shutil
import stat
from fractions import Fraction
from pathlib import Path
from unittest.mock import patch

import pytest
from classes import ASSIGNMENT, ROSTER, build, current, files, fill_in, manifest
from support import FAMILIES, assert_fails

import pgmquiz
from pgmquiz.bank.classification import naive_bayes
from pgmquiz.classroom import handouts, seals
from pgmquiz.generator import drawing


def one(family, *lines, top=""):
    return "\n".join([top, "[[problems]]", f'family = "{family}"', *lines])


def test_init_writes_what_build_takes_and_overwrites_nothing(cli):
    command = cli("init", "my course").stdout.splitlines()[-1]
    assert command.endswith(
        "'my course/hw1.toml' --roster 'my course/roster.csv' -o 'my course/hw1'"
    )
    words = ["my course/hw1.toml", "--roster", "my course/roster.csv", "-o", "my course/hw1"]
    assert "Students: 5. Problems: 5." in cli("build", *words).stdout
    assert len(pgmquiz.load("my course/hw1").exercises) == 25
    Path("my course/roster.csv").write_text("id\n1\n")
    assert_fails(cli("init", "my course"), "roster.csv exists already")
    assert Path("my course/roster.csv").read_text() == "id\n1\n"


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_an_assignment_as_editors_save_it(cli, ending):
    assignment = "\ufeff" + ASSIGNMENT.replace("\n", ending).replace(" = ", "\xa0= ")
    assert "New variants: 4." in build(cli, assignment=assignment).stdout


def test_the_secret_is_fresh_and_private(cli):
    build(cli, secret=None)
    first = manifest()
    assert len(first["seed"]) == 32
    assert [(s["id"], s["name"], s["email"]) for s in first["students"]] == [
        ("007", "Zoë One", "one@example.org"),
        ("042", "Student Two", "two@example.org"),
    ]
    assert all(first["seed"].encode() not in content for content in files("hw1/students").values())
    for private in ("hw1/manifest.json", "hw1/key"):
        assert not stat.S_IMODE(Path(private).stat().st_mode) & 0o077
    shutil.rmtree("hw1")
    build(cli, secret=None)
    assert {e["id"] for e in first["exercises"]}.isdisjoint(
        e["id"] for e in manifest()["exercises"]
    )


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_students_files_hold_no_key_of_any_family(cli, level):
    """Swap each key for a wrong answer and blank all else that is secret: nothing may change."""
    build(
        cli,
        assignment="\n".join(one(own, f'level = "{level}"') for own in FAMILIES),
        roster="id\n1",
    )
    stored, before = manifest(), files("hw1/students")
    for exercise in stored["exercises"]:
        exercise.update(solution="", model="", hints=exercise["hints"][:2])
        for part in exercise["parts"]:
            answer = part["mistakes"][0]["answer"] if part["mistakes"] else part["answer"]
            part.update(answer=answer, also=[], mistakes=[], follows=None)
            part.update({name: None for name in ("before", "start") if name in part})
            part.update({"roles": {}} if "roles" in part else {})
            if part["kind"] == "number":
                part["tolerance"] = "1/7"
    Path("hw1/manifest.json").write_text(json.dumps(stored | {"seed": "other"}), "utf-8")
    shutil.rmtree("hw1/students")
    assert cli("build", "hw1.toml", "-o", "hw1").exit_code == 0
    assert files("hw1/students") == before


@pytest.mark.parametrize(
    ("purpose", "line", "hints"),
    [("homework", "", 2), ("exam", "", 0), ("practice", "", 4), ("homework", "hints = 1", 1)],
)
def test_a_sheet_has_the_hints_that_its_purpose_allows(cli, purpose, line, hints):
    build(cli, assignment=one("bayes-rule", line, top=f'purpose = "{purpose}"'))
    sheet = Path("hw1/students/007/007.md").read_text("utf-8")
    assert (sheet.count("**Hint "), sheet.count("Takeaway")) == (hints, 0)
    assert "Takeaway" in Path("hw1/key/007/007-key.md").read_text("utf-8")


def test_level_points_tolerance_mode_and_count_are_set_for_each_problem(cli):
    problems = [
        one("naive-bayes", 'level = "hard"', "points = 10", 'tolerance = "2%"', "count = 2"),
        one("bayes-rule", 'id = "tight"', "points = 2.5", "tolerance = { b = 0.00001 }"),
        one("posterior", 'mode = "worked"'),
        one("posterior", 'mode = "find-error"'),
    ]
    assert build(cli, assignment="\n".join(problems)).exit_code == 0
    first, second, tight, worked, task = pgmquiz.load("hw1").exercises[:5]
    assert [e.problem for e in (second, tight, task)] == ["naive-bayes-2", "tight", "posterior-2"]
    assert [e.points for e in (first, second, tight, worked)] == [10, 10, 2.5, 0]
    assert (first.level, task.mode) == ("hard", "find-error")
    assert "within $2$ per cent" in first.notice
    assert "In (b), each number must be within $0.00001$" in tight.notice
    key = next(part.key for part in first.parts if part.id == "posterior")
    verdicts = [
        first.grade({"posterior": key * Fraction(share)}).parts["posterior"].verdict
        for share in ("0.98", "0.979")
    ]
    assert verdicts == ["correct", "incorrect"]
    assert Path("hw1/students/007/007.md").read_text("utf-8").count("Takeaway") == 1


def test_no_named_mistake_passes_under_a_loose_tolerance(cli):
    roster = "id\n" + "\n".join(map(str, range(30)))
    build(cli, assignment=one("naive-bayes", "tolerance = { posterior = 0.03 }"), roster=roster)
    for exercise in pgmquiz.load("hw1").exercises:
        [part] = [part for part in exercise.parts if part.id == "posterior"]
        assert "skip-absent" in [mistake.id for mistake in part.mistakes]
        assert not any(map(part.accepts, part.mistaken_values))


@pytest.mark.parametrize(
    ("assignment", "words"),
    [
        (one("naive-base"), ["problem 1", "did you mean 'naive-bayes'"]),
        (one("naive-bayes", 'levle = "easy"'), ["did you mean 'level'"]),
        (one("naive-bayes", "hints = 3"), ["give results away"]),
        (one("naive-bayes", "points = -1"), ["points must be"]),
        (one("naive-bayes", "points = nan"), ["points must be"]),
        (one("naive-bayes", "count = 0"), ["count must be"]),
        (one("naive-bayes", 'tolerance = "tight"'), ["not a tolerance"]),
        (one("naive-bayes", "tolerance = { postrior = 0.1 }"), ["did you mean 'posterior'"]),
        (one("naive-bayes", "tolerance = { class = 0.1 }"), ["takes no tolerance"]),
        (one("naive-bayes", "tolerance = 5"), ["tighten its tolerance"]),
        (one("naive-bayes", 'id = "../up"'), ["an id starts with a letter"]),
        (one("cliques", 'id = "a"') + one("ising", 'id = "A"'), ["problem 2", "another problem"]),
        (one("cliques", 'mode = "explain"'), ["only the modes worked and bare"]),
        ('title = "Empty"', ["[[problems]]"]),
        (one("naive-bayes", top="title = “Curly”"), ["line 1", "curly quotes"]),
    ],
)
def test_a_bad_assignment_gets_one_message_and_leaves_nothing(cli, assignment, words):
    assert_fails(build(cli, assignment=assignment), *words)
    assert not Path("hw1").exists()


def test_newcomers_change_nobody_else_even_after_an_upgrade(cli, monkeypatch):
    build(cli)
    before, sheets = current(), files("hw1")
    monkeypatch.setattr(naive_bayes, "_SHAPES", dict.fromkeys(["easy"], (3, [(5, 7)])))
    result = build(cli, roster="Email;ID\nthree@example.org;001\none@example.org;7\n")
    after = current()
    assert "New variants: 2." in result.stdout
    assert "variants are kept: 042" in result.stderr
    assert {key: after[key] for key in before} == before
    assert "12 " in after["001", "naive-bayes"]["statement"]
    changed = {name for name, text in sheets.items() if files("hw1")[name] != text}
    assert changed == {"manifest.json", "key/.seals"}
    assert "New variants: 0." in build(cli).stdout


def test_a_build_writes_only_the_files_that_would_differ(cli, monkeypatch):
    def written(**changes):
        with patch.object(handouts, "_files", side_effect=handouts._files) as writer:
            assert build(cli, **changes).exit_code == 0
        return [call.args[0].student.id for call in writer.call_args_list]

    assert written() == ["007", "042"]
    whole = files("hw1")
    assert written() == []
    Path("hw1/students/007/007.md").write_text("edited")
    assert written() == ["007"]
    Path("hw1/key/042/042-key.md").unlink()
    assert written() == ["042"]
    assert files("hw1") == whole
    assert written(roster=ROSTER.replace("Zoë", "Zoe") + "1,New,\n") == ["007", "1"]
    assert written() == ["007"]
    monkeypatch.setattr(seals, "_our_code", lambda: b"a later commit")
    assert written() == ["007", "042"]
    Path("own/layouts").mkdir(parents=True)
    for colour in ("red", "blue"):
        Path("own/layouts/sheet.css.j2").write_text(f"h1 {{ color: {colour} }}")
        assert written(assignment=f'templates = "own"\n{ASSIGNMENT}') == ["007", "042"]


def test_a_student_is_known_again_under_another_kind_of_id(cli):
    build(cli, roster="email\none@example.org\n")
    assert "New variants: 2." in build(cli).stdout
    assert [student["id"] for student in manifest()["students"]] == ["042", "one@example.org"]


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        (ASSIGNMENT.replace('"easy"', '"hard"', 1), "naive-bayes has other settings (level)"),
        (ASSIGNMENT.replace("points = 2", "points = 3"), "paths has other settings (points)"),
        (ASSIGNMENT.split("[[problems]]\nid")[0], "paths is removed"),
        (ASSIGNMENT.replace("[[", one("cliques") + "\n[[", 1), "moves from number 1 to 2"),
    ],
)
def test_changing_what_was_issued_needs_the_flag(cli, changed, words):
    build(cli)
    before = files("hw1")
    assert_fails(build(cli, assignment=changed), words, "--allow-changes")
    assert files("hw1") == before


def test_a_changed_problem_keeps_its_old_variants(cli):
    build(cli)
    before = current()
    changed = ASSIGNMENT.replace('"easy"', '"hard"', 1).replace("points = 2", "points = 8")
    assert build(cli, "--allow-changes", assignment=changed + one("cliques")).exit_code == 0
    after, stored = current(), manifest()
    assert [e for e in stored["exercises"] if e["retired"]] == [
        before[student, "naive-bayes"] | {"retired": True} for student in ("007", "042")
    ]
    assert after["007", "naive-bayes"]["level"] == "hard"
    assert after["007", "paths"]["id"] == before["007", "paths"]["id"]
    assert [part["points"] for part in after["007", "paths"]["parts"]] == [2] * 4
    assert [slot["points"] for slot in stored["assignment"]["earlier"]] == [None, 2]
    retired = before["007", "naive-bayes"]["id"]
    assert retired not in str(files("hw1/students")) + cli("export", "hw1").stdout


def test_one_problem_is_reissued_for_one_student_and_typed_answers_survive(cli):
    build(cli)
    before, answers = current(), Path("hw1/students/007/007-answers.txt")
    fill_in(answers, [before["007", "naive-bayes"], before["007", "paths"]])
    typed = answers.read_bytes()
    assert build(cli, "--reissue", "one@example.org=2").exit_code == 0
    after = current()
    assert [key for key in before if before[key] != after[key]] == [("007", "paths")]
    assert after["007", "paths"]["model"] != before["007", "paths"]["model"]
    assert answers.read_bytes() == typed
    assert after["007", "paths"]["id"] in answers.with_name("007-answers-new.txt").read_text(
        "utf-8"
    )
    assert after["007", "paths"]["id"] in cli("export", "hw1", "--student", "7").stdout
    assert_fails(build(cli, "--reissue", "nobody=2"), "not on the roster")


def test_nobody_shares_while_the_pool_lasts_and_then_the_build_says_so(cli, monkeypatch):
    """With 12 problems in the pool, 6 students can have two each, and 7 cannot."""
    monkeypatch.setattr(drawing, "_EXAMPLE_SHARE", 2**64)
    monkeypatch.setattr(drawing, "_spelled_out", lambda identity: str(hash(identity) % 12))
    assignment = one("naive-bayes", 'level = "easy"', "count = 2")
    assert "ran out" not in build(cli, assignment=assignment, roster="id\n1\n2\n3\n4\n5\n6").stderr
    assert len({exercise["model"] for exercise in current().values()}) == 12
    result = build(cli, assignment=assignment, roster="id\n1\n2\n3\n4\n5\n6\n7")
    assert result.exit_code == 0
    assert "naive-bayes ran out of different variants at level easy" in result.stderr
    assert current()["7", "naive-bayes"]["model"] != current()["7", "naive-bayes-2"]["model"]


def test_versions_stand_in_for_a_roster(cli):
    assert "Versions: 3." in build(cli, "--versions", 3, "--format", "tex", roster=None).stdout
    assert "Homework 1, version C" in Path("hw1/students/C/C.tex").read_text("utf-8")
    assert "New variants: 2." in build(cli, "--versions", 4, roster=None).stdout
    assert Path("hw1/key/D/D-key.tex").exists()
    assert_fails(build(cli), "built for versions")


def test_a_lost_manifest_stops_the_build(cli):
    build(cli)
    Path("hw1/manifest.json").unlink()
    assert_fails(build(cli), "restore the manifest")


def test_no_id_escapes_its_folder_or_collides(cli):
    ids = [
        "../../up",
        "/etc/x",
        "a/b",
        "a\\b",
        "a_b",
        "ab",
        "AB",
        "..",
        ".",
        "con",
        "é",
        "e",
        "李",
        "x" * 300,
    ]
    ids += ["-rf", "ab.", "*", "7", "007"]
    assert (
        build(
            cli, roster="id,name\n" + "".join(f"{own},{n}\n" for n, own in enumerate(ids))
        ).exit_code
        == 0
    )
    assert {path.name for path in Path().iterdir()} == {"hw1", "hw1.toml", "roster.csv"}
    folders = [path.name for path in Path("hw1/students").iterdir()]
    assert len({name.casefold() for name in folders}) == len(ids)
    assert all(re.fullmatch(r"\w[\w.@-]{0,60}(?<!\.)", name, re.ASCII) for name in folders)
    assert "con" not in folders


def test_names_stay_text_on_a_sheet(cli):
    build(cli, roster=ROSTER.replace("Zoë One", "<b>$x$ [a](b) << 1 >>"))
    heading = Path("hw1/students/007/007.md").read_text("utf-8").splitlines()[0]
    assert heading == r"# Homework 1: \<b\>\$x\$ \[a\](b) \<\< 1 \>\> (007)"


def test_a_renumbered_roster_hands_nobody_anothers_sheet(cli):
    build(cli)
    renumbered = "id,name,email\n007,Student Two,two@example.org\n"
    assert_fails(build(cli, roster=renumbered), "007 was Zoë One and is now Student Two")
    assert build(cli, roster=ROSTER.replace("Zoë One", "Zoë Married")).exit_code == 0
