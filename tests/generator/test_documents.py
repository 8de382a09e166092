import json
import re
import subprocess
from math import dist
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import msgspec
import pytest
from markdown_it import MarkdownIt
from support import FAMILIES, FAMILY_LEVELS, ROOT, variants

import pgmquiz
from pgmquiz.generator.figures.layout import RADIUS, lay_out
from pgmquiz.generator.markup import parse, plain
from pgmquiz.grader.manifest import json_schema

AWKWARD = "Çağrı O'Neil & 100% $x_1$ #1 <b> \\input{x} ~^ *a* [b](c)"


def sample(level):
    return pgmquiz.generate(FAMILIES, 4, seed="documents", level=level)


@pytest.mark.parametrize("format", ["md", "tex"])
def test_a_sheet_depends_on_nothing_secret(format, tmp_path):
    """Blank out every key, hint, solution and the seed: the files must not change."""
    manifest = sample("hard")
    stored = json.loads(manifest.to_json()) | {"seed": None}
    for exercise in stored["exercises"]:
        exercise.update(hints=[], solution="", figures={"graph": exercise["figures"]["graph"]})
        for part in exercise["parts"]:
            answer = part["options"][0]["label"] if "options" in part else "0"
            part.update(answer=answer, mistakes=[], follows=None, tolerance=None)
    blanked = msgspec.convert(stored, pgmquiz.Manifest)

    def written(source):
        return {p.name: p.read_bytes() for p in pgmquiz.export(source, tmp_path / "sheet", format)}

    assert written(manifest) == written(blanked)
    assert pgmquiz.render(manifest, format) == pgmquiz.render(blanked, format)


@pytest.mark.parametrize("format", ["md", "tex"])
def test_hints_and_solutions_come_separately(format):
    hinted = pgmquiz.render(sample("easy"), format, hints=True)
    solved = pgmquiz.render(sample("easy"), format, solutions=True)
    assert (hinted.count("Hint 4."), hinted.count("Takeaway.")) == (20, 0)
    assert (solved.count("Hint 4."), solved.count("Takeaway.")) == (0, 20)


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_latex_compiles_without_overflow(level, pdflatex, tmp_path):
    manifest = msgspec.structs.replace(sample(level), title=AWKWARD)
    pgmquiz.export(manifest, tmp_path / "sheet.tex", hints=True, solutions=True)
    run = [pdflatex, "-interaction=nonstopmode", "-no-shell-escape", "sheet.tex"]
    done = subprocess.run(run, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    log = (tmp_path / "sheet.log").read_text(errors="replace")
    assert not re.findall(r"Overfull.*|Missing character.*", log)


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_maths_survives_a_markdown_parser_that_knows_no_maths(level):
    """GitHub parses Markdown first, so an escape or an emphasis inside a formula would break it."""
    text = pgmquiz.render(sample(level), hints=True, solutions=True)
    html = MarkdownIt("commonmark").enable("table").render(text)
    formulas = re.compile(r"\$\$.+?\$\$|\$.+?\$")
    assert formulas.findall(html) == formulas.findall(text)
    assert html.count("<table>") == len(re.findall(r"^\| -", text, re.MULTILINE))


def test_a_title_stays_text_in_markdown():
    text = pgmquiz.render(pgmquiz.generate("naive-bayes", seed=1, title=AWKWARD))
    [heading] = MarkdownIt("commonmark").parse(text)[1].children
    assert (heading.type, heading.content) == ("text", AWKWARD)


def test_figures_are_mermaid_on_a_stream_and_svg_beside_a_file(tmp_path):
    manifest = sample("medium")
    assert pgmquiz.render(manifest).count("```mermaid") == 20
    # Mermaid takes "#000;" for a character reference, and then fails to draw the graph.
    assert not re.search(r"#\w+;", pgmquiz.render(manifest))
    pgmquiz.export(manifest, tmp_path / "my sheet (1).md")
    links = re.findall(r"!\[(.+)\]\((\S+)\)", (tmp_path / "my sheet (1).md").read_text("utf-8"))
    assert len(links) == len(list(tmp_path.glob("*.svg"))) == 20
    for (description, link), exercise in zip(links, manifest.exercises, strict=True):
        image, figure = ElementTree.parse(tmp_path / unquote(link)), exercise.figures["graph"]
        labels = ["".join(text.itertext()) for text in image.findall("{*}text")]
        assert labels == [node.name for node in figure.nodes]
        assert len(image.findall("{*}path")) == len(figure.edges)
        assert image.find("{*}title").text == description


@pytest.mark.parametrize(("family", "level"), FAMILY_LEVELS)
def test_no_edge_passes_through_a_node(family, level):
    for exercise in variants(family, level, count=60).exercises:
        figure = exercise.figures["graph"]
        centres, bends = lay_out(figure)
        at = dict(zip([node.name for node in figure.nodes], centres, strict=True))
        for edge, own in zip(figure.edges, bends, strict=True):
            tail, head = at[edge.tail], at[edge.head]
            points = list(curve([tail, *(own or (tail, head)), head]))
            for name in at.keys() - {edge.tail, edge.head}:
                assert min(dist(at[name], point) for point in points) > RADIUS


def curve(points):
    for start in range(0, len(points) - 1, 3):
        for step in range(21):
            t = step / 20
            weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3]
            pairs = list(zip(weights, points[start : start + 4], strict=True))
            yield tuple(sum(w * point[axis] for w, point in pairs) for axis in (0, 1))


def test_a_bar_in_a_formula_does_not_split_a_cell():
    [table] = parse("| $p(x|y)$ | costs \\$5 or \\$6 |\n|---|---|\n| <b>a</b> | $1$ |")
    cells = [[plain(cell) for cell in row.children] for row in table.children]
    assert cells == [["p(x|y)", "costs $5 or $6"], ["<b>a</b>", "1"]]


def test_json_fits_the_published_schema_and_reads_back(tmp_path):
    schema = json.loads((ROOT / "docs" / "manifest.schema.json").read_text("utf-8"))
    assert schema == json.loads(json.dumps(json_schema())), (
        "the schema in docs/ is out of date; see docs/manifest.md"
    )
    manifest = pgmquiz.generate(FAMILIES, seed=3, level="hard")
    [path] = pgmquiz.export(manifest, tmp_path / "manifest.json")
    jsonschema.validate(json.loads(path.read_bytes()), schema)
    assert pgmquiz.load(path) == pgmquiz.load(tmp_path) == manifest
