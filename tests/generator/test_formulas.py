"""Each symbol means the same after every renderer. The signs are those of Unicode's charts."""

import re
import unicodedata
from functools import cache
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont
from pages import characters, every_level, printed, stating
from support import FAMILIES, ROOT

from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.escaping import math_text, symbol
from pgmquiz.generator.formulas.breaks import pieces
from pgmquiz.generator.formulas.mathml import mathml
from pgmquiz.generator.markup import parse
from pgmquiz.grader.reading.characters import GREEK

ENGINES = ["pdf", "tex", "html"]
SIGNS = {
    **{f"\\{name}": letter for name, letter in GREEK.items()},
    r"\Sigma": "Σ",
    r"\varepsilon": "ε",
    r"\ell": "l",
    r"\partial": "∂",
    r"\mathcal{N}": "N",
    r"\cdot": "⋅",
    r"\times": "×",
    r"\div": "÷",
    r"\approx": "≈",
    r"\ge": "≥",
    r"\le": "≤",
    r"\mid": "|",
    r"\perp": "⊥",
    r"\to": "→",
    r"\leftarrow": "←",
    r"\varnothing": "∅",
    r"\dots": "...",
    r"\cdots": "⋅⋅⋅",
    r"\colon": ":",
    r"\{x\}": "{x}",
    r"\lvert x \rvert": "|x|",
    r"\sum x": "∑x",
    r"\prod x": "∏x",
    r"\sqrt{x}": "√x",
    r"\big[x\big]": "[x]",
    "x'": "x′",
    r"\ln x": "lnx",
    r"\log x": "logx",
    r"\exp x": "expx",
    r"\max x": "maxx",
    "-x+y": "−x+y",
    r"\left(x\right)": "(x)",
    r"x\,y\quad z\qquad w": "xyzw",
    r"\text{a b}": "ab",
    "[0, 1)": "[0,1)",
    r"\mathbf{0.5/2}": "0.5/2",
    r"\boldsymbol{2x}": "2x",
    r"\mathrm{Beta}": "Beta",
    r"\backslash": "\\",
    r"\sim": "∼",
    r"\wedge": "∧",
    r"\vert": "|",
    r"\ast": "∗",
    r"\&\%\$\#\_": "&%$#_",
    "{<}{>}": "<>",
    "x;y:z": "x;y:z",
}
# These have no Unicode in a PDF, so they are known by their places in the font cmex10.
IN_TEXS_EXTENSION_FONT = {r"\sum x": "\x50x", r"\prod x": "\x51x", r"\big[x\big]": "\x02x\x03"}
# Fonts name the same shape in different ways.
SAME = str.maketrans({"∣": "|", "⟂": "⊥", "·": "⋅", "⋯": "⋅⋅⋅", "\u2061": None})
COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")


def shapes(text):
    return unicodedata.normalize("NFKC", text).translate(SAME)


def lines(found):
    """What stands between each @ and the ! on its line, from left to right."""
    for level in (box[1] for character, box in found if character == "@"):
        line = sorted(
            (own for own in found if abs(own[1][1] - level) < 8), key=lambda own: own[1][0]
        )
        text = "".join(character for character, _ in line)
        yield shapes(text.encode("utf-16", "surrogatepass").decode("utf-16")).strip("@!")


def formulas_in(element):
    if element.kind in ("math", "display"):
        yield element.text
    for child in element.children:
        yield from formulas_in(child)


@cache
def emitted():
    texts = [
        text
        for family in FAMILIES
        for own in every_level(family).exercises
        for part in own.parts
        for text in (
            *(own.statement, own.solution, *own.hints, part.prompt),
            *(option.text for option in getattr(part, "options", ())),
            *(mistake.feedback for mistake in part.mistakes),
        )
    ]
    return {own for text in set(texts) for block in parse(text) for own in formulas_in(block)}


def leaves(latex, display=False):
    return "".join(ElementTree.fromstring(mathml(latex, display)).itertext()).replace("\u2061", "")


def test_the_list_holds_every_command_that_is_emitted():
    wording = [path.read_text("utf-8") for path in (ROOT / "templates").rglob("*.md.j2")]
    names = [symbol(name) for name in (*GREEK, "Sigma")] + [math_text("\\~^|*<>&%$#_{}")]
    used = {own for text in (*emitted(), *wording, *names) for own in COMMAND.findall(text)}
    listed = {own for text in SIGNS for own in COMMAND.findall(text)}
    assert used - listed - {r"\frac"} == {r"\n", r"\\", r"\<"}  # the last three are Jinja's


@pytest.mark.parametrize("engine", ENGINES)
def test_every_symbol_is_printed_as_itself(engine, tmp_path, request):
    statement = "\n\n".join(f"@ ${latex}$ !" for latex in SIGNS)
    pages = characters(printed(stating(statement), engine, tmp_path, request))
    seen = dict(zip(SIGNS, (line for _, found in pages for line in lines(found)), strict=True))
    assert seen == SIGNS | (IN_TEXS_EXTENSION_FONT if engine == "tex" else {})


@pytest.mark.parametrize("engine", ENGINES)
def test_numbers_keep_their_places(engine, tmp_path, request):
    """A half times three must not turn into 1/23, nor a subscript take in what follows it."""
    manifest = stating(r"$$\frac{7}{2}3 + 4^{5}6 + 8_{9}0$$")
    at = dict(next(characters(printed(manifest, engine, tmp_path, request)))[1])
    left, bottom = ({digit: at[digit][side] for digit in "723456890"} for side in (0, 1))
    assert bottom["7"] > bottom["3"] + 3 > bottom["2"] + 6
    assert abs(left["7"] - left["2"]) < 1 < left["3"] - at["2"][2]
    assert bottom["5"] - 2 > bottom["4"] == pytest.approx(bottom["6"], abs=0.5)
    assert bottom["9"] + 1 < bottom["8"] == pytest.approx(bottom["0"], abs=0.5)


def test_the_pages_font_has_every_character():
    known = TTFont(ROOT / "templates" / "fonts" / "math.woff2").getBestCmap()
    used = {own for latex in {*emitted(), *SIGNS} for own in leaves(latex)}
    drawn = {shapes(chr(code)) for code in known}
    # A browser sets a Greek letter with the italic one.
    assert {own for own in used if ord(own) not in known and shapes(own) not in drawn} == set()


def test_cutting_a_formula_loses_nothing():
    long = [latex for latex in emitted() if len(pieces(latex)) > 1]
    assert len(long) > 500
    for latex in long:
        for display in (False, True):
            assert "".join(map(leaves, pieces(latex, display))) == leaves(latex)


def test_a_formula_is_cut_between_its_terms():
    assert pieces(r"p(A=1 \mid B=0) = 0.125 + 0.25") == (r"p(A=1 \mid B=0) ={}", "0.125 + 0.25")
    assert pieces(r"p(A=1 \mid B=0) = -0.125", True) == (r"p(A=1 \mid B=0)", "{}= -0.125")


def test_a_negated_sign_keeps_its_stroke_and_an_unknown_command_is_refused(tmp_path, request):
    assert leaves(r"\not\perp") == "⟂\u0338"
    for engine in ("pdf", "html"):
        with pytest.raises(GeneratorError, match="cannot be set"):
            printed(stating(r"$A \indep B$"), engine, tmp_path, request)


@pytest.mark.parametrize("engine", ["pdf", "html"])
def test_a_name_inside_a_formula_stays_text(engine, tmp_path, request):
    name = "a]#panic()</math>$&"
    pages = characters(printed(stating(f"@${math_text(name)}$!"), engine, tmp_path, request))
    assert f"@{name}!" in shapes("".join(character for character, _ in next(pages)[1]))


@pytest.mark.parametrize("engine", ["pdf", "tex"])
def test_a_name_with_signs_is_not_spaced_out(engine, tmp_path, request):
    manifest = stating(f"@${math_text('q<=5_7')}$!")
    at = dict(next(characters(printed(manifest, engine, tmp_path, request)))[1][::-1])
    assert at["="][0] - at["<"][2] < 2.5 and at["<"][0] - at["q"][2] < 2.5  # a space is 3.5 points
