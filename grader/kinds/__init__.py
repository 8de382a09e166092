"""The kinds of answer. Each reads, compares and echoes its own values."""

from .arrays import GridPart, TablePart, VectorPart
from .choices import BooleanPart, ChoicePart, MatchingPart, MultipleChoicePart
from .expression import ExpressionPart
from .factorization import FactorizationPart
from .numeric import IntegerPart, NumberPart
from .sets import ArrowsPart, OrderingPart, SetOfSetsPart, SetPart

AnyPart = (
    NumberPart
    | IntegerPart
    | BooleanPart
    | ChoicePart
    | MultipleChoicePart
    | MatchingPart
    | SetPart
    | SetOfSetsPart
    | ArrowsPart
    | OrderingPart
    | FactorizationPart
    | VectorPart
    | TablePart
    | GridPart
    | ExpressionPart
)
