"""Independent events, and an outcome that follows from them by a rule with no chance in it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pgmquiz.bank.stories.two_causes import Happening


class Gate(NamedTuple):
    """The `setting` states the `rule`. Each input's chance lies within `percents`."""

    title: str
    setting: str
    inputs: tuple[Happening, ...]
    outcome: Happening
    rule: Callable[[Sequence[bool]], bool]
    percents: tuple[int, int]

    @property
    def happenings(self) -> dict[str, Happening]:
        return {own.node: own for own in (*self.inputs, self.outcome)}


def at_least_two(inputs: Sequence[bool]) -> bool:
    return sum(inputs) >= 2


def first_or_all_others(inputs: Sequence[bool]) -> bool:
    return inputs[0] or all(inputs[1:])


STORIES = (
    Gate(
        "Why is the porch light on?",
        "A porch light is on exactly when its timer, its motion sensor or its switch calls for "
        "it. Any one of them is enough.",
        (
            Happening("T", "the timer is running", "the timer is not running"),
            Happening("M", "the sensor sees movement", "the sensor sees no movement"),
            Happening("S", "the switch is on", "the switch is off"),
        ),
        Happening("L", "the light is on"),
        any,
        (10, 50),
    ),
    Gate(
        "Why was the launch put off?",
        "A rocket launch is put off exactly when at least one of three things goes wrong: the "
        "wind, a valve or a stray boat.",
        (
            Happening("W", "the wind is too strong", "the wind is light"),
            Happening("V", "a valve is stuck", "no valve is stuck"),
            Happening("B", "a boat is in the danger zone", "the danger zone is clear"),
        ),
        Happening("D", "the launch is put off"),
        any,
        (10, 40),
    ),
    Gate(
        "Why was the form sent back?",
        "An office sends a form back exactly when the signature, the photograph or the fee is "
        "missing. Any one of them is enough.",
        (
            Happening("S", "the signature is missing", "the form is signed"),
            Happening("H", "the photograph is missing", "the photograph is there"),
            Happening("F", "the fee is missing", "the fee is paid"),
        ),
        Happening("R", "the form is sent back"),
        any,
        (10, 30),
    ),
    Gate(
        "Who came to the meeting?",
        "A club's meeting goes ahead exactly when at least two of its three officers come.",
        (
            Happening("C", "the chair has come", "the chair is away"),
            Happening("S", "the secretary has come", "the secretary is away"),
            Happening("T", "the treasurer has come", "the treasurer is away"),
        ),
        Happening("M", "the meeting goes ahead"),
        at_least_two,
        (40, 90),
    ),
    Gate(
        "Which races did the team win?",
        "A rowing team takes the cup exactly when it wins at least two of three races.",
        (
            Happening("S", "the team won the singles", "the team lost the singles"),
            Happening("D", "the team won the doubles", "the team lost the doubles"),
            Happening("F", "the team won the fours", "the team lost the fours"),
        ),
        Happening("C", "the team took the cup"),
        at_least_two,
        (20, 80),
    ),
    Gate(
        "Which servers are up?",
        "A database accepts a change exactly when at least two of its three servers reply in time.",
        (
            Happening("N", "the northern server replied in time", "the northern server was late"),
            Happening("E", "the eastern server replied in time", "the eastern server was late"),
            Happening("W", "the western server replied in time", "the western server was late"),
        ),
        Happening("A", "the change was accepted"),
        at_least_two,
        (50, 90),
    ),
    Gate(
        "How did the post get through?",
        "In winter the post reaches a village exactly when the mountain road is open, or both the "
        "ferry and the bus are running.",
        (
            Happening("R", "the road is open", "the road is closed"),
            Happening("F", "the ferry is running", "the ferry is not running"),
            Happening("B", "the bus is running", "the bus is not running"),
        ),
        Happening("V", "the post has reached the village"),
        first_or_all_others,
        (20, 80),
    ),
    Gate(
        "Where is the power coming from?",
        "A mountain hut has power exactly when its wind turbine is turning, or its generator both "
        "has fuel and is in working order.",
        (
            Happening("T", "the turbine is turning", "the turbine is still"),
            Happening("F", "the generator has fuel", "the generator has no fuel"),
            Happening("W", "the generator is in working order", "the generator is broken"),
        ),
        Happening("H", "the hut has power"),
        first_or_all_others,
        (30, 90),
    ),
    Gate(
        "Why is the cellar flooded?",
        "A cellar floods in a given year exactly when a pipe bursts, or the river overflows and "
        "the drain is blocked as well.",
        (
            Happening("B", "a pipe has burst", "no pipe has burst"),
            Happening("R", "the river has overflowed", "the river has not overflowed"),
            Happening("D", "the drain is blocked", "the drain is clear"),
        ),
        Happening("F", "the cellar has flooded"),
        first_or_all_others,
        (10, 30),
    ),
)
