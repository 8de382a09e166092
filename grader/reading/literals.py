"""One written number: points or commas, digit groups, an exponent, or a mixed fraction."""

import re
from fractions import Fraction
from functools import lru_cache

from ..errors import Unreadable

MAX_EXPONENT = 4_000

# Digits with whatever may stand between them. `read_literal` decides whether they make a number.
DIGITS = r"[.,]?\d+(?:[.,'_ ]\d+)*(?:[eE][-+]?\d+)?"

_DECIMAL = re.compile(r"(\d*)(?:\.(\d+))?")
_GROUPED = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<gap>[.,'_ ])\d{3}(?:(?P=gap)\d{3})*)"
    r"(?:(?!(?P=gap))[.,](?P<places>\d+|(?:\d{3}[ '_])+\d{1,4}))?"
)
_ONE_GROUP = re.compile(r"([1-9]\d{0,2})([.,])(\d{3})")


@lru_cache(maxsize=1024)  # a formula's numbers are met again at each of its points
def read_literal(text: str, counting: bool = False) -> tuple[Fraction, Fraction]:
    """The value, and one unit in its last decimal place (0 for a plain whole number).

    When `counting`, the answer is known to be whole, so 1,023 and 1.023 are both 1023.
    """
    digits, _, exponent = text.lower().partition("e")
    whole, places = _split(digits, counting and not exponent)
    power = int(exponent or 0)
    if abs(power) > MAX_EXPONENT:
        raise Unreadable("The exponent is too large to work with.")
    power -= len(places)
    top, bottom = (10**power, 1) if power >= 0 else (1, 10**-power)
    unit = Fraction(top, bottom) if places or power < 0 else Fraction(0)
    return Fraction(int(whole + places) * top, bottom), unit


def _split(digits: str, counting: bool) -> tuple[str, str]:
    if one_group := _ONE_GROUP.fullmatch(digits):
        before, mark, after = one_group.groups()
        if counting and mark + after != ".000":
            return before + after, ""
        if counting or mark == ",":
            decimal = f"{before}.{after}".rstrip("0").rstrip(".")
            raise Unreadable(f"{digits} could mean {decimal} or {before}{after}.")
    if plain := _DECIMAL.fullmatch(digits):
        return plain[1], plain[2] or ""
    if grouped := _GROUPED.fullmatch(digits):
        return re.sub(r"\D", "", grouped["whole"]), re.sub(r"\D", "", grouped["places"] or "")
    raise Unreadable(f"{digits} is not one number.")
