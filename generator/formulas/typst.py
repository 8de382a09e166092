"""A formula as Typst, by way of its MathML, so that one parser reads it for the page and the PDF.

Every character is written as itself or as an escape. None can act as Typst's syntax.
"""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.escaping import typst_string
from pgmquiz.generator.formulas.mathml import mathml

_SHAPES = {
    "mfrac": "frac({}, {})",
    "msub": "attach({}, br: {})",
    "msup": "attach({}, tr: {})",
    "msubsup": "attach({}, br: {}, tr: {})",
    "munder": "attach(limits({}, inline: #false), b: {})",
    "mover": "attach(limits({}), t: {})",
    "munderover": "attach(limits({}, inline: #false), b: {}, t: {})",
    "mroot": "root({1}, {0})",
}
_ACCENTS = {"ˆ": "hat", "¯": "macron", "˜": "tilde", "˙": "dot"}
_FORMS = {"prefix": "opening", "postfix": "closing"}
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")


@lru_cache(maxsize=8192)
def typst_formula(latex: str, display: bool = False) -> str:
    """What goes between the dollar signs."""
    if _NUMBER.fullmatch(latex):
        return latex
    try:
        written = _write(fromstring(mathml(latex, display)))
    except LookupError as part:
        raise GeneratorError(f"the formula ${latex}$ cannot be set in a PDF: {part}") from None
    return f"display({written})" if display else written


def _write(element: Element) -> str:
    text, children = element.text or "", list(element)
    match element.tag:
        case "mn" | "mi":
            is_upright = "mathvariant" in element.attrib or len(re.findall("[A-Za-z]", text)) > 1
            return f"upright({_characters(text)})" if is_upright else _characters(text)
        case "mo":
            return _operator(element)
        case "mtext":
            return f'class("normal", {typst_string(text.replace(chr(0xA0), " "))})'
        case "mspace":
            return _space(element.get("width"))
        case "math" | "mrow" | "mpadded" | "mstyle" | "mtd":
            return _row(children)
        case "msqrt":
            return f"sqrt({_row(children)})"
        case "mtable":
            return f"mat(delim: #none, {'; '.join(', '.join(map(_write, r)) for r in children)})"
        case "mover" if "accent" in element.attrib:
            return f"{_ACCENTS[children[1].text or '']}({_write(children[0])})"
        case "mfrac" if element.get("linethickness") == "0":
            return f"vec(delim: #none, {', '.join(map(_write, children))})"
        case "msup" if set(children[1].text or " ") == {"′"}:
            return f"attach({_write(children[0])}, tr: #math.primes({len(children[1].text or '')}))"
    return _SHAPES[element.tag].format(*map(_write, children))


def _row(children: list[Element]) -> str:
    # Typst prints a space that stands beside a word, so a comment parts those from the rest.
    gap = "/**/" if any(own.tag == "mtext" for own in children) else " "
    written = gap.join(filter(None, map(_write, children))) or 'class("normal", "")'
    ends = (children[0], children[-1]) if len(children) > 2 else ()
    stretches = ends and all(
        end.tag == "mo"
        and (end.text or " ") in "()[]{}|"
        and not {"stretchy", "minsize"} & {*end.attrib}
        for end in ends
    )
    return f"lr({written})" if stretches else written


def _operator(element: Element) -> str:
    text, settings = element.text or "", element.attrib
    if text == "\N{FUNCTION APPLICATION}":
        return _space(settings.get("lspace"))
    sign = _characters(text)
    if "minsize" in settings:
        return f"stretch({sign}, size: #{settings['minsize']})"
    if settings.get("form") in _FORMS:
        return f'class("{_FORMS[settings["form"]]}", {sign})'
    is_tight = settings.get("lspace") == settings.get("rspace") == "0" and text != "−"
    return f'class("normal", {sign})' if is_tight else sign


def _space(width: str | None) -> str:
    return f"#h({width})" if width and width != "0" else ""


def _characters(text: str) -> str:
    units = re.findall(r"[0-9]+(?:\.[0-9]+)?|.[\u0300-\u036f]*", text)
    return " ".join(map(_unit, units))


def _unit(unit: str) -> str:
    if unit.isascii() and unit[0].isalnum():
        return unit
    escaped = "".join(f"\\u{{{ord(own):x}}}" for own in unit)
    return escaped if len(unit) == 1 else f'#symbol("{escaped}")'
