"""How a part's answer follows from earlier ones, stored as a small tree."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any, Literal, Union

from .errors import Unreadable
from .reading.arithmetic import evaluate_tree
from .reading.numbers import read_number
from .stored import Stored

Operation = Literal[
    "part", "sum", "difference", "product", "quotient", "exp", "ln",
    "argmax", "lookup", "list", "entry",
]  # fmt: skip
_OPERANDS = {"part": 1, "exp": 1, "ln": 1, "difference": 2, "quotient": 2, "entry": 2}


class Formula(Stored, frozen=True):
    """An operation on formulas and constants, the constants being exact text such as "2/3".

    `part` takes the id of an earlier part. `argmax` gives the position, from 0, of its largest
    operand. `lookup` takes such a position, then the labels to choose from. `list` makes a vector,
    or from lists a table, and `entry` takes one of those and a position.
    """

    op: Operation
    args: tuple[Union["Formula", str], ...]

    def __post_init__(self) -> None:
        if not self.args or _OPERANDS.get(self.op) not in (None, len(self.args)):
            raise ValueError(f"'{self.op}' has the wrong number of operands")

    def inputs(self) -> Iterator[str]:
        """The ids of the parts that it draws on."""
        for operand in self.args:
            if isinstance(operand, Formula):
                yield from operand.inputs()
            elif self.op == "part":
                yield operand

    def evaluate(self, answers: Mapping[str, Any]) -> Any:
        """The value from these answers. Raises ArithmeticError for 0/0, or a tie."""
        if self.op == "part":
            return answers[str(self.args[0])]
        operands = self.args[:1] if self.op == "lookup" else self.args
        values: list[Any] = [
            o.evaluate(answers) if isinstance(o, Formula) else read_number(o) for o in operands
        ]
        match self.op:
            case "sum":
                return sum(values)
            case "difference":
                return values[0] - values[1]
            case "product":
                return prod(values)
            case "quotient":
                return values[0] / values[1]
            case "exp" | "ln":
                return _function(self.op, values[0])
            case "list":
                return tuple(values)
            case "entry":
                return values[0][int(values[1])]
            case "lookup":
                return self.args[1 + int(values[0])]
        if values.count(max(values)) > 1:
            raise ArithmeticError("no operand is the largest")
        return values.index(max(values))


@lru_cache(maxsize=4096)
def _function(name: str, value: Fraction) -> Fraction:
    try:
        return evaluate_tree(("call", name, ("symbol", "x")), symbols={"x": Fraction(value)}).number
    except Unreadable as cause:
        raise ArithmeticError(cause) from None
