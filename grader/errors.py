"""A fault of the instructor's is an error. A fault of the student's becomes a verdict."""

from collections.abc import Collection
from difflib import get_close_matches


class GraderError(ValueError):
    """A key, tolerance, id or manifest is at fault, so nothing can be marked."""


class Unreadable(ValueError):
    """Typed text has no single meaning. The message names the cause and reveals no key."""


class NoValue(Unreadable):
    """Arithmetic that can be read, but is undefined."""


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """A message about a name that is not known, with the nearest one or the choices."""
    if close := get_close_matches(name.casefold(), known, n=1):
        return f"there is no {what} '{name}'; did you mean '{close[0]}'?"
    shown = ", ".join(list(known)[:12]) + (", ..." if len(known) > 12 else "")
    return f"there is no {what} '{name}'; choose from {shown}"
