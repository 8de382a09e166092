"""The parts that ask for messages and marginals, with their mistakes and follow-through."""

from collections.abc import Sequence
from fractions import Fraction

from pgmquiz.bank.formulas import Term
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
from pgmquiz.solver.models import BINARY

Link = tuple[Vertex, Vertex]  # a sender and a receiver


class Messages:
    """The messages, and what each comes to when it is built on the student's earlier answers."""

    def __init__(self, trace: Propagation) -> None:
        self.trace = trace
        self.asked: dict[Link, Vector] = {}

    def incoming(self, vertex: Vertex, to: Vertex | None = None) -> list[Link]:
        links = (link for link in self.trace.messages if link[1] == vertex and link[0] != to)
        return sorted(links)

    def answered(self, vertex: Vertex, to: Vertex | None = None) -> Term | None:
        """A message as a formula, or without `to` a belief. None if it draws on no answer."""
        if to is not None and (vertex, to) in self.asked:
            return self.asked[vertex, to]
        model, messages = self.trace.model, self.trace.messages
        inputs = [Input(messages[link], self.answered(*link)) for link in self.incoming(vertex, to)]
        own = [Input(model.factors[vertex])] if isinstance(vertex, int) else []
        return followed(model, own + inputs, (str(to if own else vertex),))

    def slips(self, sender: Vertex, receiver: Vertex) -> dict[NamedMistake, Sequence[Fraction]]:
        messages = self.trace.messages
        sent = messages[sender, receiver]
        incoming = [messages[link] for link in self.incoming(sender, receiver)]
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
        self.asked[link] = Vector(
            name,
            self.trace.messages[link].values,
            exact=True,
            labels=BINARY,
            slips=self.slips(*link),
            follows=self.answered(*link),
            block="message",
            facts={"link": link},
        )
        return self.asked[link]

    def ask_marginal(self, name: str, node: str, z: Term | None = None) -> Probability:
        """It follows from the belief, divided by `z` or else by its own total."""
        belief, answered = self.trace.beliefs[node], self.answered(node)
        added = _added([self.trace.messages[link] for link in self.incoming(node)])
        assert answered is not None
        return Probability(
            name,
            self.trace.marginal(node)["1"],
            mistakes={POTENTIAL_IS_PROBABILITY: belief.values[1]},
            slips={ADD_MESSAGES: added.normalised().values[1]},
            follows=answered.entry(1) / (z or answered.entry(0) + answered.entry(1)),
            block="marginal",
            facts={"node": node},
        )


def _added(messages: Sequence[Factor]) -> Factor:
    sums = [sum(entries) for entries in zip(*(own.values for own in messages), strict=True)]
    return Factor.of(messages[0].scope, [len(sums)], sums)
