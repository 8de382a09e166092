"""Parts without their keys, which can still tell whether an answer is readable."""

from typing import Any

from .errors import Unreadable
from .kinds import AnyPart
from .kinds.part import Part, revised


def without_key(part: AnyPart) -> AnyPart:
    """The part with a stand-in key, which depends only on what the question shows."""
    cleared: dict[str, Any] = {"roles": {}, "before": None, "start": None}
    return revised(
        part,
        **{name: blank for name, blank in cleared.items() if hasattr(part, name)},
        answer=_stand_in(part),
        # Whether a vector is exact decides how it is read, and the notice has already said so.
        tolerance="0" if part.kind == "vector" and part.tolerance == "0" else None,
        prompt="",
        also=(),
        mistakes=(),
        follows=None,
    )


def _stand_in(part: Any) -> str:
    match part.kind:
        case "boolean":
            return "yes"
        case "choice":
            return str(part.options[0].label)
        case "matching":
            return ", ".join(f"{item}: {part.options[0].label}" for item in part.items)
        case "multiple_choice" | "set" | "set_of_sets" | "arrows":
            return "none"
        case "ordering":
            return ", ".join(sorted(part.key))
        case "factorization":
            return f"{'P' if part.directed else 'psi'}({min(part.names.known)})"
        case "vector":
            return ", ".join("0" * len(part.key))
        case "table":
            return "; ".join(", ".join("0" * len(row)) for row in part.key)
        case "grid":
            return "/".join("B" * len(row) for row in part.key)
    return "0"


def preview(part: Part, response: str) -> tuple[bool, str]:
    """Whether a response could be marked, and then how it is read, or else why not."""
    try:
        value = part.read_response(response)
    except Unreadable as cause:
        return False, f"{cause} {part.example}"
    fault = part.out_of_range(value)
    return (False, fault.feedback) if fault else (True, part.show(value))
