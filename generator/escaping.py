"""Keeping names and other text as they are in Markdown, LaTeX, Typst and inside maths."""

import re
import unicodedata
from functools import lru_cache

from pgmquiz.grader.reading.characters import GREEK

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|$~&#]")
_ODD_SPACES = re.compile(r"\s\s+|[^\S ]")  # all but a single plain one
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LATEX = str.maketrans(
    {
        **{special: "\\" + special for special in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "[": "{[}",
        "]": "{]}",
    }
)
# Signs that mean something to LaTeX or Markdown inside \text, and their names in maths.
_MATH_SIGNS = {
    **{special: "\\" + special for special in "&%$#_{}"},
    "\\": r"\backslash ",
    "~": r"\sim ",
    "^": r"\wedge ",
    "|": r"\vert ",
    "*": r"\ast ",
    "<": "{<}",
    ">": "{>}",
    "`": "'",
}
_GREEK = GREEK | {"Sigma": "Σ"}
_SUBSCRIPTED = re.compile(
    rf"([A-Za-z]|{'|'.join(_GREEK)})(?:_?([0-9]+)|_([A-Za-z](?:[a-z]|[-+]1)?))?"
)


def markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", _ODD_SPACES.sub(" ", text))


def markdown_paragraphs(text: str) -> list[str]:
    """Blank lines part them, and none is taken for a list."""
    paragraphs = (markdown_text(own.strip()) for own in re.split(r"\n\s*\n", text))
    return [re.sub(r"^(\d*)(?=[-+.)](?: |$))", r"\1\\", own) for own in paragraphs if own]


def latex_text(text: str) -> str:
    """The braces keep TeX from joining -- or ,, into one sign."""
    return re.sub(r"([-,])(?=\1)", r"\1{}", _one_line(text).translate(_LATEX))


def _one_line(text: str) -> str:
    """Accents are joined to their letters, and a control character is shown and not obeyed."""
    line = unicodedata.normalize("NFC", _ODD_SPACES.sub(" ", text))
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: stand_in(found[0]), line)


def typst_string(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", _one_line(text)) + '"'


def typst_data(text: str) -> str:
    """A string that is not printed, and so needs no font. It is all ASCII."""
    return re.sub(r"[^ -~]", lambda own: f"\\u{{{ord(own[0]):x}}}", typst_string(text))


def for_xml(text: str) -> str:
    """With a stand-in for each character that XML cannot hold."""
    return _NOT_IN_XML.sub(lambda found: stand_in(found[0]), text)


def curled(prose: str) -> str:
    """Our own prose with a typesetter's apostrophes. Titles and names stay as they were typed."""
    return prose.replace("'", "’")


def stand_in(character: str) -> str:
    """What is printed for a character that no font has."""
    return f"[U+{ord(character):04X}]"


def math_text(text: str) -> str:
    """Upright text inside maths."""
    pieces = re.split(f"([{re.escape(''.join(_MATH_SIGNS))}])", _ODD_SPACES.sub(" ", text))
    return "".join(_MATH_SIGNS.get(piece) or rf"\text{{{piece}}}" for piece in pieces if piece)


@lru_cache(maxsize=4096)
def split_subscript(name: str) -> tuple[str, str] | None:
    """The letter and the subscript of a name such as A, x1, mu_k or z_t-1. None for any other."""
    match = _SUBSCRIPTED.fullmatch(name)
    return (match[1], match[2] or match[3] or "") if match else None


@lru_cache(maxsize=4096)
def symbol(node: str) -> str:
    """A for A, x_1 for x1, a Greek letter for its name, and upright text for a longer name."""
    if (parts := split_subscript(node)) is None:
        return math_text(node)
    letter, subscript = parts
    letter = letter if len(letter) == 1 else "\\" + letter
    return letter + lowered(subscript) if subscript else letter


def unicode_letter(letter: str) -> str:
    return _GREEK.get(letter, letter)


def plain_symbol(node: str) -> str:
    """A name for running text without maths, as in the description of a figure."""
    parts = split_subscript(node)
    return unicode_letter(parts[0]) + node[len(parts[0]) :] if parts else node


def split_caption(caption: str) -> tuple[str, str]:
    """The words, and the letter that ends a caption such as "Graph G", which is mathematics."""
    is_symbol = re.search(r" (?![BW])[A-Za-z]$", caption)  # B and W are colours
    return (caption[:-1], caption[-1]) if is_symbol else (caption, "")


def lowered(text: str) -> str:
    return f"_{text}" if len(text) == 1 else f"_{{{text}}}"
