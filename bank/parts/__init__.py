"""The parts that a family asks, before they are worded. There is a class for each kind."""

from pgmquiz.bank.parts.ask import Ask as Ask
from pgmquiz.bank.parts.choices import Choice as Choice
from pgmquiz.bank.parts.choices import Choices as Choices
from pgmquiz.bank.parts.choices import Matching as Matching
from pgmquiz.bank.parts.choices import YesNo as YesNo
from pgmquiz.bank.parts.numbers import Count as Count
from pgmquiz.bank.parts.numbers import Exact as Exact
from pgmquiz.bank.parts.numbers import Expression as Expression
from pgmquiz.bank.parts.numbers import Number as Number
from pgmquiz.bank.parts.numbers import Probability as Probability
from pgmquiz.bank.parts.numbers import Table as Table
from pgmquiz.bank.parts.numbers import Vector as Vector
from pgmquiz.bank.parts.structures import Arrows as Arrows
from pgmquiz.bank.parts.structures import Grid as Grid
from pgmquiz.bank.parts.structures import NodeSet as NodeSet
from pgmquiz.bank.parts.structures import NodeSets as NodeSets
from pgmquiz.bank.parts.structures import Ordering as Ordering
from pgmquiz.bank.parts.structures import Product as Product
