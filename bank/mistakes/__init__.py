"""The catalogue of named mistakes, by subject. Each is a wrong procedure that a family carries out.

The feedback here is true of every variant. A family's template can say more in a block named
`mistake_ID`, with underscores for hyphens.
"""

from typing import NamedTuple


class NamedMistake(NamedTuple):
    """It is `safe` if its feedback names a method, and gives no short cut to the key."""

    id: str
    feedback: str
    safe: bool = False
