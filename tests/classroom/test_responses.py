"""A class's responses in each form, and the files that marking them gives."""

import datetime
import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from classes import (
    ASSIGNMENT,
    CANVAS,
    build,
    current,
    files,
    fill_in,
    grade,
    read_csv,
    right_rows,
    totals,
    write_csv,
)
from markdown_it import MarkdownIt
from support import FAMILIES, ROOT, assert_fails

PARTS = [f"1{letter}" for letter in "abcdef"] + [f"2{letter}" for letter in "abcd"]


@pytest.fixture
def sheets(cli):
    build(cli)
    exercises = current()
    return {own: [exercises[own, "naive-bayes"], exercises[own, "paths"]] for own in ("007", "042")}


def answers(sheet):
    return [part["answer"] for exercise in sheet for part in exercise["parts"]]


def results():
    return json.loads(Path("results/results.json").read_bytes())


def test_a_long_table_names_students_and_problems_in_any_way(cli, sheets):
    names = ["007", "7", "ONE@example.org", "One, Zoë", " zoë  one"] * 2
    problems = ["1", "naive-bayes", "Problem 1", sheets["007"][0]["id"], "1", "1", *["paths"] * 4]
    rows = zip(names, problems, [own[1] for own in PARTS], answers(sheets["007"]), strict=True)
    assert grade(cli, rows).exit_code == 0
    assert totals() == {"007": "9", "042": ""}
    assert read_csv("results/gradebook.csv")[1]["status"] == "missing"


@pytest.mark.parametrize(
    "style", ["{0}{1}", "Q{0} ({1}) Find it, please", "Problem {0}.{1}", "{2}.{1}"]
)
def test_a_wide_table(cli, sheets, style):
    headings = [style.format(*own, ["naive-bayes", "paths"][int(own[0]) - 1]) for own in PARTS]
    rows = [
        ["2027/01/02 9:00", "two@example.org", *["0"] * 10],
        ["2027/01/02 9:05", "one@example.org", *answers(sheets["007"])],
        ["2027/01/02 9:10", "two@example.org", *answers(sheets["042"])],
        ["2027/01/02 9:15", "stranger@example.org", "1", *[""] * 9],
    ]
    result = grade(cli, rows, header=["Timestamp", "Email Address", *headings])
    assert totals() == {"007": "9", "042": "9"}
    assert result.exit_code == 3
    for words in (
        "name no part: Timestamp",
        "line 2: not marked: the same part",
        "not on the roster",
    ):
        assert words in result.stderr
    assert len(results()["unused"]) == len(read_csv("results/review.csv")) == 11


def test_an_id_and_an_address_that_disagree_are_not_guessed_at(cli, sheets):
    result = grade(cli, [["007", "two@example.org", "1"]], header=["id", "email", "1a"])
    assert "could be 007 or 042" in result.stderr


def test_columns_can_be_named(cli, sheets):
    rows = [["007", "1", "a", answers(sheets["007"])[0]]]
    options = ["--column", "id=Who", "--column", "response=What they said"]
    grade(cli, rows, *options, header=["Who", "Problem", "Part", "What they said"])
    assert totals()["007"] == "1"


@pytest.mark.parametrize(
    "mangled",
    [
        "11-May",
        "May-11",
        "11 May",
        "05-Nov",
        "11. Mai",
        "Jan-45",
        "5/11/2027",
        "2027-05-11",
        "11.05.27",
        "46518",
        "5:11:00 AM",
    ],
)
def test_an_answer_turned_into_a_date_is_flagged_and_not_marked_wrong(cli, sheets, mangled):
    grade(cli, [["007", "1", "posterior", mangled]])
    part = results()["results"][0]["parts"]["posterior"]
    assert (part["verdict"], part["diagnosis"], part["response"]) == (
        "invalid",
        "spreadsheet-date",
        mangled,
    )
    [row] = read_csv("results/review.csv")
    assert (row["student"], row["part"], row["response"]) == ("007", "e", f"“{mangled}”")


def test_a_workbook_with_numbers_booleans_and_a_date(cli, sheets):
    typed = answers(sheets["007"])
    cells = [
        datetime.datetime(2027, 5, 11),
        *typed[1:5],
        int(typed[5]),
        *(t == "yes" for t in typed[6:]),
    ]
    book = openpyxl.Workbook()
    book.active.append(["Student ID", *PARTS])
    book.active.append([7, *cells])
    book.save("responses.xlsx")
    assert cli("grade", "hw1", "responses.xlsx", "-o", "results").exit_code == 0
    assert totals()["007"] == "8"
    assert "into a date" in read_csv("results/review.csv")[0]["why"]


def test_a_folder_of_answer_files(cli, sheets):
    Path("in/Student Two_123_assignsubmission_file").mkdir(parents=True)
    for student, sheet in sheets.items():
        fill_in(f"hw1/students/{student}/{student}-answers.txt", sheet)
    first, second = (Path(f"hw1/students/{s}/{s}-answers.txt").read_text("utf-8") for s in sheets)
    Path("in/one_late.txt").write_bytes(
        first.replace("(a) ", "(A)\n").replace("\n", "\r\n").encode("utf-16")
    )
    Path("in/Student Two_123_assignsubmission_file/a.txt").write_text(
        second.replace("student: 042", "")
    )
    Path("in/scan.pdf").write_bytes(b"%PDF\x00\xff\x81")
    result = cli("grade", "hw1", "in", "-o", "results")
    assert totals() == {"007": "9", "042": "9"}
    assert "scan.pdf: not marked: this is not an answer file" in result.stderr
    assert cli("grade", "hw1", "hw1/students").exit_code == 0


def test_a_fingerprint_that_does_not_match_is_reported(cli, sheets):
    path = Path("hw1/students/007/007-answers.txt")
    fill_in(path, sheets["007"])
    text = path.read_text("utf-8").replace(sheets["007"][0]["id"], sheets["042"][0]["id"])
    path.write_text(text.replace(sheets["007"][1]["id"], "paths-0123456789"), "utf-8")
    result = cli("grade", "hw1", path, "-o", "results")
    assert "was issued to 042, not to 007" in result.stderr
    assert "'paths-0123456789' is neither" in result.stderr
    assert (result.exit_code, len(results()["unused"]), results()["results"]) == (3, 10, [])
    checked = cli("check-answers", path)
    assert (checked.exit_code, checked.stdout.count("is not on your sheet")) == (3, 10)


def test_the_format_check_needs_only_the_students_own_folder(cli, sheets):
    shutil.move("hw1/students/007", "mine")
    shutil.rmtree("hw1")
    path = Path("mine/007-answers.txt")
    text = path.read_text("utf-8").replace("(a) ", "(a) 25%", 1).replace("(b) ", "(b) 45.5", 1)
    path.write_text(text.replace("(c) ", "(c) a third, or so", 1), "utf-8")
    result = cli("check-answers", path)
    lines = [line.split(None, 2) for line in result.stdout.splitlines()]
    assert lines[0] == ["1(a)", "readable", "0.25"]
    assert [line[1] for line in lines[1:4]] == ["invalid", "invalid", "blank"]
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (3, "Invalid: 2. Blank: 7.")
    assert_fails(cli("check-answers", "mine/007.md"), "has no line like")


def test_every_familys_keys_pass_through_an_answer_file(cli):
    problems = "".join(f'[[problems]]\nfamily = "{own}"\nlevel = "hard"\n' for own in FAMILIES)
    build(cli, assignment=problems, roster="id\n1\n")
    fill_in("hw1/students/1/1-answers.txt", current().values())
    assert cli("check-answers", "hw1/students/1/1-answers.txt").stdout.endswith(
        "Invalid: 0. Blank: 0.\n"
    )
    cli("grade", "hw1", "hw1/students", "-o", "results")
    [row] = read_csv("results/gradebook.csv")
    assert row["total"] == row["possible"]


def test_late_responses_are_added_and_replaced_ones_kept(cli, sheets):
    grade(cli, [*right_rows(sheets["007"]), ("042", "1", "a", "0.001")])
    write_csv("late.csv", [["id", *PARTS], ["042", *answers(sheets["042"])]])
    result = cli("grade", "hw1", "late.csv", "-o", "results")
    assert totals() == {"007": "9", "042": "9"}
    assert "replaced: 1" in result.stderr
    assert '"0.001"' in Path("results/history/results-1.json").read_text("utf-8")
    saved = files("results")
    cli("grade", "hw1", "late.csv", "-o", "results")
    assert files("results") == saved
    cli("grade", "hw1", "late.csv", "-o", "results", "--fresh")
    assert totals() == {"007": "", "042": "9"}


def test_another_assignments_results_are_not_overwritten(cli, sheets):
    grade(cli, right_rows(sheets["007"]))
    shutil.rmtree("hw1")
    build(cli, secret="other")
    assert_fails(grade(cli, [("007", "1", "a", "1")]), "another assignment")


def test_a_generated_set_does_not_overwrite_a_class_s_results(cli, sheets):
    grade(cli, right_rows(sheets["007"]))
    saved, examples = files("results"), ROOT / "examples"
    result = cli("grade", examples / "alarms.json", examples / "responses.csv", "-o", "results")
    assert_fails(result, "use another folder")
    assert files("results") == saved


def test_an_old_variant_counts_until_the_new_one_is_answered(cli, sheets):
    build(cli, "--reissue", "007=paths")
    grade(cli, right_rows(sheets["007"]))
    assert totals()["007"] == "9"
    assert "has been replaced" in read_csv("results/review.csv")[0]["why"]
    grade(cli, [("007", "2", "a", current()["007", "paths"]["parts"][0]["answer"])])
    assert totals()["007"] == "7.5"
    assert "name no fingerprint" in read_csv("results/review.csv")[1]["why"]


def test_versions_are_marked_by_a_column_or_a_fingerprint(cli):
    build(cli, "--versions", 2, roster=None)
    a, b = ([current()[own, "naive-bayes"], current()[own, "paths"]] for own in "AB")
    rows = [["s1", "a", *answers(a)], ["s2", "Version B", *answers(b)], ["s3", "", *answers(a)]]
    assert "needs a version" in grade(cli, rows, header=["Student", "Version", *PARTS]).stderr
    grade(cli, [("s3", *row[1:]) for row in right_rows(b[:1])])
    assert totals() == {"s1": "9", "s2": "9", "s3": "7"}


def test_gradebooks_take_the_forms_that_canvas_and_moodle_import(cli):
    build(cli, roster=CANVAS)
    grade(cli, [("51", *row[1:]) for row in right_rows([current()["007", "paths"]])])
    assert Path("results/canvas.csv").read_text("utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1",
        "    Points Possible,,,,,9",
        "Zoë One,51,007,one@example.org,Lab A,2",
    ]
    [row] = read_csv("results/moodle.csv")
    assert (row["ID number"], row["Email address"], row["Homework 1"]) == (
        "007",
        "one@example.org",
        "2",
    )


def test_each_response_is_kept_with_its_rule(cli, sheets):
    grade(cli, [("007", "1", "posterior", "about ½ ")])
    parts, key = results()["results"][0]["parts"], sheets["007"][0]["parts"][4]
    assert parts["posterior"]["response"] == "about ½ "
    assert (parts["posterior"]["rule"], parts["class"]["rule"]) == (
        f"within {key['tolerance']}",
        "same choice",
    )


def test_feedback_gives_no_key_away_until_release(cli, sheets):
    part = sheets["007"][0]["parts"][4]
    [mistake] = [own for own in part["mistakes"] if own["id"] == "skip-normalising"]
    rows, path = [("007", "1", "e", mistake["answer"])], Path("results/feedback/007-feedback.md")
    grade(cli, rows)
    text = path.read_text("utf-8")
    assert "**0 of 9**" in text
    assert not any(
        own in text for own in (mistake["feedback"], "Takeaway", f"{{{part['answer']}}}")
    )
    grade(cli, rows, "--release")
    text = path.read_text("utf-8")
    assert all(own in text for own in (mistake["feedback"], "Takeaway", f"{{{part['answer']}}}"))


def test_text_from_users_stays_text(cli):
    hostile = "<script>x</script> ![a](b) $x$;=1+1\n=2+2"
    roster = 'id,name,email,section\n=id,"@name<i>",+mail@example.org,-s\n'
    build(cli, assignment='title = "=T<u>"\n[[problems]]\nfamily = "markov-blanket"', roster=roster)
    grade(cli, [("=id", "1", "a", hostile), ("=who", "@what", "+", "-" + hostile)], "--release")
    cli("stats", "hw1", "results")
    for path in Path("results").glob("*.csv"):
        text = path.read_text("utf-8-sig")
        for separator in ",;":
            cells = [cell for line in text.splitlines() for cell in line.split(separator)]
            assert not [cell for cell in cells if cell.strip('" ').startswith(tuple("=+-@"))], path
    [feedback] = Path("results/feedback").iterdir()
    pages = (
        MarkdownIt().render(feedback.read_text("utf-8")),
        Path("results/stats.html").read_text("utf-8"),
    )
    assert not [tag for tag in ("<script", "<img", "<i>", "<u>") for page in pages if tag in page]
    assert "&lt;script&gt;" in pages[0]


def test_a_forms_own_columns_are_not_taken_for_ids_or_answers(cli):
    build(cli, roster="id,email\n1,one@example.org\n2,two@example.org\n")
    key = current()["2", "naive-bayes"]["parts"][0]["answer"]
    header = ["ID", "Start time", "Email", "1a", "1a [Score]"]
    rows = [["1", "9:00", "two@example.org", key, "0.00 / 1"], ["2", "9:05", "anonymous", "0", ""]]
    assert "'anonymous' is not on the roster" in grade(cli, rows, header=header).stderr
    assert totals() == {"1": "", "2": "1"}
    assert_fails(grade(cli, [["1", "0", "0"]], header=["id", "1a", "Q1 (a)"]), "name one part")


def test_one_students_canvas_id_is_not_anothers_number(cli):
    build(cli, roster=CANVAS.replace(",042,", ",051,"))
    assert "could be 007 or 051" in grade(cli, [["51", "0"]], header=["id", "1a"]).stderr


def test_an_answer_typed_on_the_advice_is_neither_lost_nor_overwritten(cli, sheets):
    path = Path("hw1/students/007/007-answers.txt")
    path.write_text(path.read_text("utf-8").replace("1.03%.)", "1.03%.) 3/8", 1), "utf-8")
    assert "Put this after a part's letter" in cli("check-answers", path).stdout
    build(cli)
    result = cli("grade", "hw1", "hw1/students", "-o", "results")
    assert [row["response"] for row in read_csv("results/review.csv")] == ["“3/8”"]
    assert "042-answers.txt has no answers" in result.stderr


def test_the_format_check_notices_another_students_id(cli, sheets):
    path = Path("hw1/students/007/007-answers.txt")
    path.write_text(path.read_text("utf-8").replace("student: 007", "student: 042"), "utf-8")
    assert "should hold 007" in cli("check-answers", path).stdout


def test_a_second_copy_of_an_answer_file_counts(cli, sheets):
    Path("in").mkdir()
    blank = Path("hw1/students/007/007-answers.txt").read_text("utf-8")
    Path("in/a.txt").write_text(blank.replace("(a) ", "(a) 0", 1), "utf-8")
    Path("in/a (1).txt").write_text(blank, "utf-8")
    fill_in("in/a (1).txt", sheets["007"])
    assert cli("grade", "hw1", "in", "-o", "results").exit_code == 3
    assert totals()["007"] == "9"


@pytest.mark.parametrize("change", ["reissue", "swap"])
def test_grading_the_same_table_after_a_change_lowers_no_mark(cli, sheets, change):
    rows, header = [["007", *answers(sheets["007"])]], ["id", *PARTS]
    grade(cli, rows, header=header)
    if change == "reissue":
        build(cli, "--reissue", "007=1")
    else:
        title, first, second = ASSIGNMENT.split("[[problems]]")
        build(cli, "--allow-changes", assignment="[[problems]]".join([title, second, first]))
    result = grade(cli, rows, header=header)
    assert totals()["007"] == "9"
    assert ("name the problem by its id" in result.stderr) == (change == "swap")


def test_a_file_of_the_users_is_not_overwritten(cli, sheets):
    Path("results").mkdir()
    Path("results/canvas.csv").write_text("my export")
    assert_fails(grade(cli, right_rows(sheets["007"])), "would overwrite", "canvas.csv")
    assert files("results") == {"canvas.csv": b"my export"}


def test_a_release_does_not_reach_later_work_by_itself(cli, sheets):
    grade(cli, right_rows(sheets["007"]), "--release")
    grade(cli, right_rows(sheets["042"]))
    assert "Takeaway" not in Path("results/feedback/042-feedback.md").read_text("utf-8")


def test_a_student_who_answers_two_versions_is_listed(cli):
    build(cli, "--versions", 2, roster=None)
    grade(cli, [["01", "A", "0"], ["1", "B", "0"]], header=["id", "version", "1a"])
    assert list(totals()) == ["01"]
    assert "does not count" in read_csv("results/review.csv")[0]["why"]
