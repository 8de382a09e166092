"""The kinds of answer. Each reads, compares and echoes its own values."""

from .choices import BooleanPart, ChoicePart
from .numeric import IntegerPart, NumberPart

AnyPart = NumberPart | IntegerPart | BooleanPart | ChoicePart
