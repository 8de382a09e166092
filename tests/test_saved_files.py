"""Every kind of file that users write, saved as Windows, a spreadsheet or another locale would."""

import csv
import io
import json
import re
import unicodedata
from datetime import date
from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from support import DATA

import pgmquiz
from pgmquiz.classroom.assignment import read_assignment
from pgmquiz.classroom.roster import read_roster
from pgmquiz.generator.own.conventions_file import read_conventions
from pgmquiz.generator.own.model_file import read_material
from pgmquiz.generator.own.template_files import read_overrides

MODEL = """title = "Café"
question = { query = "D=1", given = "T=1" }
nodes.D = { p = 0.25 }
nodes.T = { parents = ["D"], p = { 0 = 0.5, 1 = 0.5 } }
"""
PROBLEM = '[[problems]]\nfamily = "posterior"\n'
PEOPLE = [["id", "name"], ["007", "Zoë One"], ["42", "Two, Student"]]
RECORDS = [["Größe", "Kind"], [4.5, "grün"], [12, "rot"]]
# The joint is 1/8, the evidence 1/2 and the posterior 1/4, so only the last answer is wrong.
WIDE = [["id", "1a", "1b", "1c"], ["007", 0.125, 0.5, 0.75]]
LONG = [["student", "exercise", "part", "response"]]
LONG += [["007", 1, part, typed] for part, typed in zip("abc", WIDE[1][1:], strict=True)]
VERDICTS = ["correct", "correct", "incorrect"]
NUDGE = "<% block hint_nudge %>\nVoilà.\n<% endblock %>\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "m.toml").write_text(MODEL, "utf-8")
    (folder / "hw.toml").write_text(f'title = "Übung"\n{PROBLEM}model = "m.toml"', "utf-8")
    (folder / "roster.csv").write_bytes(delimited(PEOPLE).encode())
    pgmquiz.build(folder / "hw.toml", folder / "hw", roster=folder / "roster.csv")
    return folder / "hw"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch, built):
    monkeypatch.chdir(tmp_path)
    Path("built.json").write_bytes((built / "manifest.json").read_bytes())


def saved(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def delimited(rows, separator=",", point="."):
    cells = [[str(own).replace(".", point) for own in row] for row in rows]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(cells)
    return text.getvalue()


def workbook(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(content := io.BytesIO())
    return content.getvalue()


def dressed(sheet):
    """With a merged title, percentages, formats far beyond the table, and an old hidden copy."""
    old = sheet.parent.copy_worksheet(sheet)
    old.sheet_state, old["A2"] = "hidden", "old"
    for cell in (own for row in sheet for own in row if isinstance(own.value, float)):
        cell.number_format = "0%"
    sheet.insert_rows(1, 2)
    sheet["A1"] = "Autumn term"
    sheet.merge_cells("A1:D2")
    sheet["XFD1048576"].number_format = "0.0"


def open_document(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = (f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    with ZipFile(content := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{"".join(lines)}</table:table>')
    return content.getvalue()


def chance(query):
    return lambda path: pgmquiz.solve(pgmquiz.load_model(path), query).value


def people(path):
    return [[own.id, own.name] for own in read_roster(path, {}).students]


def records(path):
    model = saved("data.toml", f'data = "{path}"')
    return [list(own.values()) for own in read_material(model).data.records]


def verdicts(path):
    report = pgmquiz.grade("built.json", path)
    assert not report.unused
    return [part.verdict for part in report.results[0].parts.values()]


ANSWERS = "student: 007\n[Problem 1: posterior]\n# ä\n(a) 1/8\n(b) ½\n(c) 0,75"
TEXTS = {
    "title.toml": (MODEL, lambda path: read_material(path).title, "Café"),
    "m.toml": (MODEL, chance("P(D=1)"), Fraction(1, 4)),
    "m.bif": ((DATA / "sensor.bif").read_text("utf-8"), chance("P(L=1)"), Fraction(1, 10)),
    "m.uai": ((DATA / "sensor.uai").read_text("utf-8"), chance("P(x2=1)"), Fraction(1, 10)),
    "m.txt": ("Été -> B\nC\n", lambda p: list(pgmquiz.load_model(p).graph.edges), [("Été", "B")]),
    "hw.toml": (f'title = "Übung 1"\n{PROBLEM}', lambda p: read_assignment(p).title, "Übung 1"),
    "c.toml": ('# é\nlog_base = "2"\n', lambda path: read_conventions(path).log_base, "2"),
    "answers.txt": (ANSWERS, verdicts, VERDICTS),
    "own/conditioning/posterior.md.j2": (NUDGE, lambda _: read_overrides(Path("own"))[0][2], NUDGE),
}
EDITORS = {
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "ansi": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "mac": lambda text: unicodedata.normalize("NFD", text.replace("\n", "\r")).encode(),
    "web page": lambda text: text.replace(" ", "\xa0").encode(),
}
TABLES = {
    "roster": (PEOPLE, people, PEOPLE[1:]),
    "data": (RECORDS, records, [["4.5", "grün"], ["12", "rot"]]),
    "wide": (WIDE, verdicts, VERDICTS),
    "long": (LONG, verdicts, VERDICTS),
}
SPREADSHEETS = {
    "utf-8.csv": lambda rows: delimited(rows).encode("utf-8-sig"),
    "german.csv": lambda rows: delimited(rows, ";", ",").encode("cp1252"),
    "declared.csv": lambda rows: "sep=;\r\n" + delimited(rows, ";", ","),
    "unicode.txt": lambda rows: delimited(rows, "\t", ",").encode("utf-16"),
    "padded.csv": lambda rows: delimited(
        [["Title", ""], *([*own, "", ""] for own in rows), [""] * 9]
    ),
    "plain.xlsx": workbook,
    "dressed.xlsx": lambda rows: workbook(rows, dressed),
    "calc.ods": open_document,
}


@pytest.mark.parametrize("editor", EDITORS)
@pytest.mark.parametrize("name", TEXTS)
def test_text_from_any_editor(name, editor):
    text, read, meant = TEXTS[name]
    assert read(saved(name, EDITORS[editor](text))) == meant


@pytest.mark.parametrize("name", SPREADSHEETS)
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_from_any_spreadsheet(kind, name):
    rows, read, meant = TABLES[kind]
    assert read(saved(name, SPREADSHEETS[name](rows))) == meant


@pytest.mark.parametrize("editor", ["notepad", "powershell"])
def test_a_manifest_that_an_editor_has_laid_out_again(editor):
    stored = json.loads(Path("built.json").read_bytes())
    text = json.dumps(stored, indent="\t", sort_keys=True, ensure_ascii=False)
    assert pgmquiz.load(saved("built.json", EDITORS[editor](text))).title == "Übung"
    assert verdicts(saved("wide.csv", delimited(WIDE))) == VERDICTS


def test_what_a_workbook_makes_of_answers():
    book = workbook([WIDE[0], [7, "#DIV/0!", date(2027, 1, 2), 0.25]])
    parts = pgmquiz.grade("built.json", saved("a.xlsx", book)).results[0].parts.values()
    assert [(own.response, own.verdict) for own in parts] == [
        ("#DIV/0!", "invalid"),
        ("2027-01-02", "invalid"),
        ("0.25", "correct"),
    ]


def test_a_formula_counts_by_its_stored_result():
    with ZipFile(io.BytesIO(workbook([WIDE[0], ["007", "=1/8", 0.5, 0.75]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with ZipFile("a.xlsx", "w") as book:
        for name, xml in parts.items():
            book.writestr(name, re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>0.125</v>", xml))
    assert verdicts("a.xlsx") == VERDICTS


def test_a_cell_that_is_merged_downwards_counts_in_each_row():
    book = workbook([["Y", "X"], ["a", 1], [None, 0], ["b", 1]], lambda s: s.merge_cells("A2:A3"))
    assert records(saved("a.xlsx", book)) == [["a", "1"], ["a", "0"], ["b", "1"]]


def test_a_declared_separator_is_the_only_one():
    assert records(saved("a.csv", "sep=;\nLength\n1,5\n2,5\n")) == [["1.5"], ["2.5"]]


def test_brackets_from_an_east_asian_keyboard():
    typed = "student：007\n[Problem 1: posterior]\n（a）1/8\n（b）1/2\n（c）3/4"
    assert verdicts(saved("answers.txt", typed)) == VERDICTS


def test_backslashes_that_are_meant_stay():
    path = saved("m.toml", f"story = 'a \\beta'\n{MODEL}".replace("Café", r"\\times"))
    assert (read_material(path).story, read_material(path).title) == (r"a \beta", r"\times")
    assert read_material(saved("d.toml", r'data = "A\tB\nyes\tno"')).data.records == [
        {"A": "yes", "B": "no"}
    ]


@pytest.mark.parametrize(
    ("name", "content", "read", "words"),
    [
        ("hw.toml", f"title = „Übung“\n{PROBLEM}", read_assignment, "curly quotes"),
        ("hw.toml", f"title = « Un »\n{PROBLEM}", read_assignment, "curly quotes"),
        ("hw.toml", f"{PROBLEM}points = 2,5", read_assignment, "decimal point"),
        ("hw.toml", r"{\rtf1\ansi title}", read_assignment, "rich text"),
        ("hw.toml", PROBLEM + r'model = "C:\Users\m.toml"', read_assignment, "path with /"),
        ("hw.toml", PROBLEM + r'model = "own\m.toml"', read_assignment, "path with /"),
        ("hw.toml", PROBLEM + r'model = "own\table.toml"', read_assignment, "path with /"),
        ("hw.toml", PROBLEM + r'model = "own\new.toml"', read_assignment, "path with /"),
        ("m.toml", r'data = "own\new.csv"', read_material, "path with /"),
        ("m.toml", f'story = "\\beta"\n{MODEL}', read_material, r"story: \beta loses a letter"),
        ("m.toml.txt", MODEL, read_material, "rename m.toml.txt to m.toml"),
        ("m.toml.txt", MODEL, lambda _: read_material("m.toml"), "rename m.toml.txt to m.toml"),
        ("d.csv.txt", "A,B\n0,1", read_material, "rename d.csv.txt to d.csv"),
        ("d.txt", "A\tB\n0\t1", read_material, "name in .tsv"),
        ("own/layouts/sheet.css.j2.txt", "", lambda _: read_overrides(Path("own")), "rename"),
        ("d.csv", "A,B\nx,1\ny,2\nTotal,3", records, "line 4: this seems to be a row of totals"),
        ("d.csv", "A,B\nall,1\n02-Jan,2", records, "line 3: a spreadsheet seems to have turned"),
        ("r.csv", workbook(PEOPLE), people, "end its name in .xlsx"),
        ("r.xlsx", workbook([["id"], [2027000000000001]]), people, "has rounded the id"),
        ("r.xlsx", workbook([["id"], ["=1+6"]]), people, "formula in A2 has no stored result"),
        ("r.xlsx", workbook(PEOPLE)[:900], people, "not a workbook"),
        ("m.json", b'{"format_version": 1, "title": "\xe9"}', pgmquiz.load, "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_read_gets_its_cause(name, content, read, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        read(saved(name, content))
