"""Sheets on paper, whether Typst, pdflatex or a browser sets them."""

import re
import unicodedata

import msgspec
import pytest
import typst
from pages import AWKWARD, characters, compiled, every_level, page_texts, printed, squeezed, stating
from support import FAMILIES, assert_fails, variants

import pgmquiz
from pgmquiz.generator import typesetter
from pgmquiz.generator.export import pdf
from pgmquiz.generator.export.latex_letters import declarations
from pgmquiz.grader.figures import Edge, GraphFigure, Node

ENGINES = ["pdf", "tex", "html"]
CM = 72 / 2.54


def hardest():
    exercises = [variants(family, "hard", count=2).exercises[0] for family in FAMILIES]
    return pgmquiz.Manifest(format_version=1, title="All", exercises=tuple(exercises))


def assert_within_margins(path):
    """Punctuation may hang a little into a margin."""
    for (width, height), found in characters(path):
        lefts, bottoms, rights, tops = zip(*(box for _, box in found), strict=True)
        assert min(lefts) > 2.05 * CM and max(rights) < width - 2.05 * CM
        assert max(tops) < height - 1.7 * CM
        is_footer = [0.8 * CM < own < 1.8 * CM for own in bottoms if own < 2.1 * CM]
        assert is_footer and all(is_footer)


@pytest.mark.parametrize("family", FAMILIES)
def test_latex_compiles_without_overflow(family, pdflatex, tmp_path):
    manifest = msgspec.structs.replace(every_level(family), title=AWKWARD)
    [source] = pgmquiz.export(manifest, tmp_path / "sheet.tex", hints=True, solutions=True)
    assert page_texts(compiled(pdflatex, source))


@pytest.mark.parametrize("family", FAMILIES)
def test_typst_has_every_glyph_and_stays_on_the_page(family, tmp_path, monkeypatch):
    """PDF/A refuses a missing glyph."""

    class Strict:
        def compile_with_warnings(self, source, **_):
            compiler = typst.Compiler(font_paths=typst.Fonts(include_system_fonts=False))
            dated = source.replace(b"date: none", b"date: auto")
            return compiler.compile_with_warnings(dated, pdf_standards="a-2b", timestamp=0)

        compile = typesetter._compiler(False).compile

    monkeypatch.setattr(typesetter, "_compiler", lambda _: Strict())
    path = tmp_path / "sheet.pdf"
    pgmquiz.export(every_level(family), path, hints=True, solutions=True, notify=pytest.fail)
    assert_within_margins(path)
    assert "".join(page_texts(path)).count("Takeaway.") == len(every_level(family).exercises)


@pytest.mark.parametrize(("paper", "space"), [("a4", 0), ("letter", 4)])
@pytest.mark.parametrize("engine", ENGINES)
def test_givens_are_never_split(engine, paper, space, tmp_path, request):
    """A marker ends the givens, and must be on the page that has the problem's id."""
    marked = tuple(
        msgspec.structs.replace(own, notice=f"{own.notice} End{number}End")
        for number, own in enumerate(hardest().exercises)
    )
    manifest = msgspec.structs.replace(hardest(), exercises=marked)
    path = printed(manifest, engine, tmp_path, request, paper=paper, space=space)
    pages = page_texts(path)
    for number, exercise in enumerate(marked):
        [page] = [own for own in pages if exercise.id in own]
        assert f"End{number}End" in page
    assert marked[0].id in pages[0]
    assert all(f"Page{number}" in page for number, page in enumerate(pages, start=1))
    size = {"a4": (595, 842), "letter": (612, 792)}[paper]
    assert next(characters(path))[0] == pytest.approx(size, abs=1)
    if engine == "pdf":
        assert_within_margins(path)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_head_of_a_sheet_prints_as_typed(engine, tmp_path, request):
    manifest = pgmquiz.generate("d-separation", seed=1, title=AWKWARD)
    path = printed(manifest, engine, tmp_path, request, course=f"Course {AWKWARD}")
    [page] = page_texts(path)
    assert page.count(squeezed(AWKWARD)) == 3  # the course, the title and the footer
    assert "Name" in page and "ID" in page and "4points" in page
    key = printed(manifest, engine, tmp_path, request, solutions=True)
    assert "NameID" not in page_texts(key)[0]


@pytest.mark.parametrize("engine", ENGINES)
def test_working_space_follows_each_part(engine, tmp_path, request):
    def gap(**options):
        path = printed(
            pgmquiz.generate("d-separation", seed=1), engine, tmp_path, request, **options
        )
        _, found = next(characters(path))
        first, second, *_ = (box[1] for character, box in found if character == "[")
        return (first - second) / CM

    assert gap(space=2.5) - gap() == pytest.approx(2.5, abs=0.1)
    assert gap(space=2.5, solutions=True) == pytest.approx(gap(), abs=0.05)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_figure_stands_beside_its_table(engine, tmp_path, request):
    figures = {"g": GraphFigure(True, (Node("7"), Node("8")), (Edge("7", "8"),))}
    manifest = stating("![A graph](figure:g)\n\n| ! |\n|---|\n| ? |", figures=figures)
    at = dict(next(characters(printed(manifest, engine, tmp_path, request)))[1])
    assert at["7"][2] < at["!"][0]
    assert at["8"][1] < at["!"][1] < at["7"][3] + CM / 2


def test_a_script_that_no_font_has_is_reported_and_shown_by_its_code(tmp_path):
    notices = []
    manifest = pgmquiz.generate("bayes-rule", seed=1, title="Иван Nguyễn Ωμέγα \U0010fffd")
    pgmquiz.export(manifest, tmp_path / "sheet.pdf", notify=notices.append)
    assert "ИванNguyễnΩμέγα[U+10FFFD]" in unicodedata.normalize(
        "NFKC", page_texts(tmp_path / "sheet.pdf")[0]
    )
    [notice] = notices
    assert "characters \U0010fffd," in notice


def test_pdflatex_reports_a_script_that_it_lacks_and_still_compiles(cli, pdflatex, tmp_path):
    result = cli("generate", "bayes-rule", "--seed", 1, "--title", "Ян 王\a", "-o", "sheet.tex")
    assert result.exit_code == 0
    assert "pdflatex lacks the characters Я н 王" in result.stderr
    assert (
        "[U+042F][U+043D][U+738B][U+0007]"
        in page_texts(compiled(pdflatex, tmp_path / "sheet.tex"))[0]
    )


def test_pdflatex_sets_every_letter_that_is_not_reported(pdflatex, tmp_path):
    letters = [chr(code) for code in (*range(0xA1, 0x400), *range(0x1E00, 0x2300))]
    settable = [own for own in letters if not declarations(own)[1] and not own.isspace()]
    assert {*"ğłőșễẹβ"} <= {*settable}
    pgmquiz.export(stating(" ".join(settable)), tmp_path / "all.tex", notify=pytest.fail)
    assert page_texts(compiled(pdflatex, tmp_path / "all.tex"))


def test_typst_has_every_character_that_is_not_tried_first():
    usual = [chr(code) for code in range(0x21, 0x2100) if not typesetter._UNUSUAL.match(chr(code))]
    assert len(usual) > 300
    assert [own for own in usual if not typesetter._is_set(own, False)] == []


def test_each_document_starts_on_a_new_sheet_of_paper(tmp_path):
    lengths = [1, 2, 3, 1]
    files = [
        typst.compile("#pagebreak()".join([f"Doc{number}"] * length).encode())
        for number, length in enumerate(lengths)
    ]
    (tmp_path / "all.pdf").write_bytes(pdf.for_duplex(files))
    assert pdf.for_duplex(files) == (tmp_path / "all.pdf").read_bytes()
    assert not re.search(rb"/ID|CreationDate", pdf.for_duplex(files))
    assert page_texts(tmp_path / "all.pdf") == [
        *("Doc0", "", "Doc1", "Doc1", "Doc2", "Doc2", "Doc2", "", "Doc3", "")
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--format", "pdf"], "-o"),
        (["--paper", "a5"], "choose from a4, letter"),
        (["--space", "-1"], "from 0 to 15"),
        (["--space", "nan"], "from 0 to 15"),
    ],
)
def test_bad_settings(cli, words, message):
    assert_fails(cli("generate", "bayes-rule", "--seed", 1, *words), message)


def test_a_saved_set_keeps_its_page(cli, tmp_path):
    cli("generate", "bayes-rule", "--course", "Stats 2", "--paper", "Letter", "-o", "set.json")
    text = cli("export", "set.json", "--format", "tex").stdout
    assert "{Stats 2}" in text and "letterpaper" in text
    assert "a4paper" in cli("export", "set.json", "--format", "tex", "--paper", "a4").stdout


def test_a_long_sheet_is_set_in_stretches_and_reads_as_one(tmp_path):
    """Typst would need gigabytes for a thousand problems at once."""
    manifest = variants("d-separation", "easy", count=61)
    [path] = pgmquiz.export(manifest, tmp_path / "long.pdf")
    pages = page_texts(path)
    assert [re.search(r"Page(\d+)$", own)[1] for own in pages] == [
        str(number) for number in range(1, len(pages) + 1)
    ]
    text = "".join(pages)
    assert re.findall(r"Problem(\d+)\.", text) == [str(number) for number in range(1, 62)]
    total = sum(own.points for own in manifest.exercises)
    assert text.count("NameID") == text.count(f"{total}points") == 1
