import re
import unicodedata
from xml.etree import ElementTree

import pytest
from pages import page_texts, printed, stating
from support import arrows

import pgmquiz
from pgmquiz.bank.figures import graph_figure, grid_figure
from pgmquiz.generator.descriptions import description
from pgmquiz.generator.figures.mermaid import mermaid
from pgmquiz.generator.figures.svg import svg
from pgmquiz.grader.figures import GridFigure
from pgmquiz.solver.graphs.undirected import UndirectedGraph

MIXTURE = graph_figure(
    arrows("pi>z_i z_i>x_ij mu_k>x_ij"),
    observed=["x_ij"],
    at={"pi": (0, 0), "z_i": (1, 0), "x_ij": (2, 0), "mu_k": (3.2, 0)},
    shapes={"pi": "plain"},
    plates={"N": ["z_i", "x_ij"], "M": ["x_ij"], "K": ["mu_k"]},
)
CHAIN = graph_figure(
    arrows("x1>x2 x2>gap gap>x_T-1 x1>x_T-1 x2>x_T-1"),
    at={"x1": (0, 0), "x2": (1, 0), "gap": (2, 0), "x_T-1": (3, 0)},
    shapes={"gap": "dots"},
)
FACTORS = graph_figure(
    UndirectedGraph(["Af", "Bf", "Bg", "Cg", "Dg", "Dh", "Ah", "Ck"]),
    marked=["B"],
    shapes=dict.fromkeys("fghk", "square"),
)
IMAGE = grid_figure([[-1, 1, 1], [1, -1, 1]], marked=[(1, 1), (2, 3)])
FIGURES = {"mixture": MIXTURE, "chain": CHAIN, "factors": FACTORS, "image": IMAGE}


def described(figure):
    return description(figure).replace("\\", "")  # without Markdown's escapes


def sheet():
    statement = "\n\n".join(f"![{name}](figure:{name})" for name in FIGURES)
    return stating(statement, figures=FIGURES)


def test_a_description_holds_all_that_is_drawn():
    assert described(MIXTURE) == (
        "Directed graph on π, z_i, x_ij and μ_k, with arrows π → z_i, z_i → x_ij, μ_k → x_ij. "
        "Fixed (no circle): π. Observed (shaded): x_ij. A plate labelled N holds z_i and x_ij. "
        "A plate labelled M holds x_ij. A plate labelled K holds μ_k."
    )
    assert "x2 → …" in described(CHAIN)
    assert "Factors (squares): f, g, h and k. Marked nodes (heavy): B." in described(FACTORS)
    assert re.search(r"BWW, WBW.*\(1, 1\), \(2, 3\)", described(IMAGE))


def test_plates_nest_in_mermaid():
    lines = [line.strip() for line in mermaid(MIXTURE).splitlines()][2:11]
    assert [line.split()[-1] for line in lines] == [
        *("[N]", "[M]", "v_3", "end", "v_2", "end", "[K]", "v_4", "end")
    ]


def test_an_image_keeps_its_shades_and_marks():
    drawn = ElementTree.fromstring(svg(IMAGE, "An image"))
    names = {"#000000": "b", "#ffffff": "w"}
    shades = [names[cell.get("fill")] for cell in drawn.findall("{*}rect")[1:]]
    assert "".join(shades) == "bwwwbw"
    assert [names[ring.get("stroke")] for ring in drawn.findall("{*}circle")] == ["w", "b"]
    assert "1 (B) W  W\n2  W  B (W)" in pgmquiz.render(sheet())


@pytest.mark.parametrize("engine", ["pdf", "tex", "html"])
def test_every_kind_of_figure_has_its_labels_as_mathematics(engine, tmp_path, request):
    [page] = page_texts(printed(sheet(), engine, tmp_path, request))
    for label in ("π", "μk", "xij", "xT−1"):
        assert label in unicodedata.normalize("NFKC", page)


@pytest.mark.parametrize(
    ("rows", "marked"), [((), ()), (("BW", "B"), ()), (("BX",), ()), (("BW",), ((2, 1),))]
)
def test_a_damaged_image_is_refused(rows, marked):
    with pytest.raises(ValueError, match="image"):
        GridFigure(rows, marked)
