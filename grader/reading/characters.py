"""Undo what calculators, word processors and LaTeX do to plain text, keeping its meaning.

Blanket normalisation is no use here: NFKC turns 2¹⁰ into 210, and 1½ into 11/2.
"""

import re
import unicodedata
from functools import lru_cache

from ..errors import Unreadable
from .rules import compiled, rewritten

MAX_LENGTH = 500

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η",
    "theta": "θ", "lambda": "λ", "mu": "μ", "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ",
    "phi": "φ", "psi": "ψ",
}  # fmt: skip

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_LOOK_ALIKES = {
    "-": "−–—‐‑‒―⁃˗➖",
    "*": "×·⋅∙•∗✕✖⨉⨯",
    "/": "÷⁄∕⌟",
    "(": "⟨〈〖",
    ")": "⟩〉〗",
    ",": "、،",
    "e": "ᴇ",
    "*10^-3": "‰",
    "|": "∣│¦",
    "⊥": "⟂⫫",
    "'": "’‘ʼ`´",
    '"': "“”„",
    "≈": "≃≅∼≒",
    ".": "٫。",
    "%": "٪",
    "->": "→⟶➔➜⇒⟹\uf0e0\uf0e8",
    "<-": "←⟵⇐",
    "<->": "↔⟷",
    **{name: letter + letter.upper() for name, letter in GREEK.items()},
}
_PLAIN = {character: plain for plain, alikes in _LOOK_ALIKES.items() for character in alikes}

_SMALL_FRACTION = re.compile(f"([{_SUPERSCRIPTS}]+)[⁄∕/]([{_SUBSCRIPTS}]+)")
_FRACTION_CHARACTER = re.compile("[¼-¾⅐-⅞]")
_RAISED_POINT = re.compile(r"(?<![\d.,])0·(?=\d\d+(?![.,]?\d)|\d(?:$|[,;)\]]))")
_RAISED = re.compile(f"[{_SUPERSCRIPTS}⁺⁻⁽⁾ⁿⁱᵏᵐˣᵃᵇᵈᵗᴰᴷᴺᵀ]+")
_LOWERED = re.compile(f"[{_SUBSCRIPTS}ₐ-ₜᵢⱼ]+")

_COMMANDS = {
    "cdot": "*", "times": "*", "ast": "*", "div": "/", "approx": "≈", "simeq": "≈", "sim": "≈",
    "mid": "|", "vert": "|", "lbrace": "{", "rbrace": "}", "ldots": "...", "dots": "...",
    "tfrac": r"\frac", "dfrac": r"\frac", "cfrac": r"\frac", "nicefrac": r"\frac",
    "%": "%", "{": "{", "}": "}", ",": " ", ";": " ", ":": " ", " ": " ", "quad": " ", "qquad": " ",
    **{name: f" {name} " for name in ("ln", "exp", "sqrt", "cosh", "sinh", "tanh")},
    "log": " log", "perp": "⊥",
    **{command: f" {name}" for name in GREEK for command in (name, name.title(), f"var{name}")},
    "to": "->", "rightarrow": "->", "leftarrow": "<-", "gets": "<-", "cup": "∪", "propto": "∝",
    "Pr": "Pr", "cap": "∩", "langle": "(", "rangle": ")", "top": "T", "prec": "<", "_": "_",
    **dict.fromkeys(("left", "right", "middle", "hline", "big", "Big", "displaystyle"), ""),
    **dict.fromkeys(("bigl", "bigr", *"!()[]"), ""),
}  # fmt: skip
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_STYLED = re.compile(
    r"\\(?:text(?:bf|it|rm)?|math(?:bf|it|rm|bb)|operatorname|boxed)\s*"
    r"\{((?:[^{}]|\{[^{}]*\})*)\}"
)


# What comes along when a value is copied from Markdown, Python or R.
_PASTED_SIGNS = re.compile(r"^[*\[]|[a-zA-Z2-6][.(]|\dL")
_PASTED = compiled(
    (r"^\*\* ?(.*?[^ ]| ) ?\*\*$", r"\1"),
    (r"^\[1\] (?=[-\d'\"])", ""),
    (r", ?dtype=[^()]*", ""),
    (r"\b(?:np|numpy|math|torch|sympy)\.", ""),
    (r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)", r"(\1/\2)"),
    (r"\b(?:float|int)\d*(?=\()|\b(?:array|tensor|list|frozenset|set|\w*View)(?=\([^)])", ""),
    (r"^c(?=\([-\d.]+,)|\bc(?=\(['\"])", ""),
    (r"^(\d+)L$", r"\1"),
)


def check_length(typed: str) -> None:
    if len(typed) > MAX_LENGTH:
        raise Unreadable(f"The answer is longer than {MAX_LENGTH} characters.")


def plain_text(typed: str) -> str:
    """The text on one line, with ASCII for look-alikes, and ^(...) and _ for raised and lowered."""
    check_length(typed)
    text = typed if typed.isascii() else _without_unicode(typed)
    if "\\" in text or "$" in text or "{,}" in text:
        text = _without_latex(text)
    text = " ".join(text.split())
    if _PASTED_SIGNS.search(text):
        text = rewritten(text, _PASTED).strip()
    if not text:
        raise Unreadable("No answer was given.")
    return text


def _without_unicode(text: str) -> str:
    def compatible(found: str) -> str:
        return unicodedata.normalize("NFKC", found)

    def fraction(match: re.Match[str]) -> str:
        written = compatible(match[0])
        after_digit = match.string[: match.start()].rstrip()[-1:].isdecimal()
        return f" {written}" if after_digit else f"({written})"

    text = _RAISED_POINT.sub("0.", text)
    text = _FRACTION_CHARACTER.sub(fraction, _SMALL_FRACTION.sub(fraction, text))
    text = _RAISED.sub(lambda match: f"^({compatible(match[0])})", text)
    text = _LOWERED.sub(lambda match: f"_{compatible(match[0])}", text)
    return "".join(map(_plain_character, unicodedata.normalize("NFC", text)))


@lru_cache(maxsize=1024)
def _plain_character(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Co":  # private characters stand for symbols further on
        return "\ufffd"
    if category == "No":  # a circled or otherwise decorated digit, which is not part of a number
        return character
    compatible = unicodedata.normalize("NFKC", character)
    return "".join(_PLAIN.get(piece, piece) for piece in compatible)


def _without_latex(text: str) -> str:
    text = text.replace("$", "").replace("{,}", ",")
    for _ in range(3):  # as in \boxed{\mathbf{\text{...}}}
        text = _STYLED.sub(r"\1", text)
    return _COMMAND.sub(lambda match: _COMMANDS.get(match[1], match[0]), text)
