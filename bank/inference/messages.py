"""The parts that ask for messages and marginals, with their mistakes and follow-through."""

from collections.abc import Sequence
from fractions import Fraction

from pgmquiz.bank.formulas import Operand, Term
from pgmquiz.bank.inference.products import Input, followed, transposed
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.inference import (
    ADD_MESSAGES,
    ECHO_MESSAGE,
    IGNORE_INCOMING,
    NORMALISE_MIDWAY,
    TABLE_TRANSPOSED,
)
from pgmquiz.bank.mistakes.undirected import POTENTIAL_IS_PROBABILITY
from pgmquiz.bank.parts import Probability, Vector
from pgmquiz.solver.factor import Factor, multiply
from pgmquiz.solver.inference.propagation import Propagation, Vertex

Link = tuple[Vertex, Vertex]  # a sender and a receiver


class Messages:
    """The messages, and what each comes to when it is built on the student's earlier answers."""

    def __init__(self, trace: Propagation) -> None:
        self.trace = trace
        self.asked: dict[Link, Vector] = {}
        self.are_whole = all(factor.denominator == 1 for factor in trace.model.factors)

    def answered(self, vertex: Vertex, to: Vertex | None = None) -> Term | None:
        """A message as a formula, or without `to` a belief. None if it draws on no answer."""
        if to is not None and (vertex, to) in self.asked:
            return self.asked[vertex, to]
        model, messages = self.trace.model, self.trace.messages
        inputs = [
            Input(messages[link], self.answered(*link)) for link in self.trace.into(vertex, to)
        ]
        own = [Input(model.factors[vertex])] if isinstance(vertex, int) else []
        return followed(model, own + inputs, (str(to if own else vertex),))

    def slips(self, sender: Vertex, receiver: Vertex) -> dict[NamedMistake, Sequence[Fraction]]:
        messages = self.trace.messages
        sent = messages[sender, receiver]
        incoming = [messages[link] for link in self.trace.into(sender, receiver)]
        slips = {NORMALISE_MIDWAY: sent.normalised()}
        if isinstance(sender, int):
            own = self.trace.model.factors[sender]
            slips[IGNORE_INCOMING] = multiply([own], onto=sent.scope)
            slips[TABLE_TRANSPOSED] = multiply([transposed(own), *incoming], onto=sent.scope)
            # Having sent one way, a factor may wrongly be given its own message back.
            echoes = [messages[link] for link in self.asked if link[0] == sender]
            slips[ECHO_MESSAGE] = multiply([own, *incoming, *echoes], onto=sent.scope)
        else:
            slips[ADD_MESSAGES] = _added(incoming)
        return {mistake: wrong.values for mistake, wrong in slips.items()}

    def ask_message(self, name: str, link: Link) -> Vector:
        message = self.trace.messages[link]
        self.asked[link] = Vector(
            name,
            message.values,
            exact=self.are_whole,
            decimal=not self.are_whole,
            labels=self.trace.model.states[message.scope[0]],
            slips=self.slips(*link),
            follows=self.answered(*link),
            block="message",
            facts={"link": link},
        )
        return self.asked[link]

    def ask_marginal(self, name: str, node: str, state: str, z: Term | None = None) -> Probability:
        """It follows from the belief, divided by `z` or else by its own total."""
        belief, answered = self.trace.beliefs[node], self.answered(node)
        added = _added([self.trace.messages[link] for link in self.trace.into(node)])
        assert answered is not None
        place = self.trace.model.states[node].index(state)
        undivided = {POTENTIAL_IS_PROBABILITY: belief.values[place]}
        return Probability(
            name,
            self.trace.marginal(node)[state],
            mistakes=undivided if self.trace.total != 1 else {},
            slips={ADD_MESSAGES: added.normalised().values[place]},
            follows=answered.entry(place) / (z or self.total(node)),
            block="marginal",
            facts={"node": node, "asked": {node: state}, "weight": belief.values[place]},
        )

    def total(self, node: str) -> Operand:
        """The sum of a belief's entries as a formula, or as it is if it draws on no answer."""
        if (belief := self.answered(node)) is None:
            return self.trace.total
        return sum(map(belief.entry, range(self.trace.model.sizes[node])))


def _added(messages: Sequence[Factor]) -> Factor:
    sums = [sum(entries) for entries in zip(*(own.values for own in messages), strict=True)]
    return Factor.of(messages[0].scope, [len(sums)], sums)
