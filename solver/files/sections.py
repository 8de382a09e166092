"""Reading TOML, with a mend for each fault and no key passed over."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from typing import Any

from pgmquiz.solver.errors import ModelError, suggest
from pgmquiz.solver.exact import MAX_DIGITS, TOO_MANY_DIGITS
from pgmquiz.solver.files.rows import Place
from pgmquiz.solver.text import USE_SLASHES

Section = Mapping[str, Any]

MAX_DEPTH = 20

_TOO_LONG = 10**MAX_DIGITS
_TOO_DEEP = f"lists and sections are nested more than {MAX_DEPTH} deep"
# What TOML makes of \beta, \frac, \rho, \times or models\table.toml.
_ESCAPED = re.compile(r"[\b\f\r\t][a-z]+")
_ESCAPES = str.maketrans({"\b": r"\b", "\f": r"\f", "\r": r"\r", "\t": r"\t"})


def parse_toml(text: str) -> Section:
    try:
        document = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1].strip()
        raise ModelError(f"{error}; {_mend(line, str(error))}") from None
    except RecursionError:
        raise ModelError(_TOO_DEEP) from None
    except ValueError, ArithmeticError:
        raise ModelError(TOO_MANY_DIGITS) from None
    escapes = set(re.findall(r"\\[bfrt][a-z]+", text))
    for keys, value in _leaves(document):
        if isinstance(value, int) and abs(value) >= _TOO_LONG:
            raise Place(".".join(keys)).error(TOO_MANY_DIGITS)
        # Tabs may separate the cells of a table of data.
        if escapes and isinstance(value, str) and keys != ("data",):
            for written in escapes & {own.translate(_ESCAPES) for own in _ESCAPED.findall(value)}:
                raise Place(".".join(keys)).error(f"{written} loses a letter; {USE_SLASHES}")
    return document


def _leaves(value: object, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], object]]:
    if not isinstance(value, dict | list):
        yield keys, value
        return
    if len(keys) > MAX_DEPTH:
        raise ModelError(_TOO_DEEP)
    for key, own in value.items() if isinstance(value, dict) else enumerate(value, start=1):
        yield from _leaves(own, (*keys, str(key)))


def _mend(line: str, error: str) -> str:
    if re.search("overwrite|twice|Duplicate", error):
        return f"`{line}` repeats an earlier row, key or node, so remove one"
    if re.search("[“”„‘’‚«»「」＂]", line):
        return 'replace the curly quotes with straight ones (")'
    if re.search("escape|hex value", error):
        return USE_SLASHES
    if line.startswith("{\\rtf"):
        return "this is rich text, so save it as plain text"
    if line.startswith("["):
        return 'put quotes round a name with spaces or accents, as in [nodes."wet grass"]'
    if "=" not in line:
        return f"`{line[:40]}` is neither a [section] nor a key = value"
    if re.search(r'= *"[^"]*$', line):
        return 'close the quotes; for a text of several lines, put """ on both sides'
    return 'use a decimal point, and put quotes round fractions, ranges and words, as in "1/6"'


def section(value: object, place: Place, keys: Collection[str]) -> Section:
    if not isinstance(value, dict):
        raise place.error(f"expected a section with the keys {', '.join(keys)}")
    for key in value:
        if key not in keys:
            raise place.error(f"there is no key '{key}'; {suggest(key, keys)}")
    return value
