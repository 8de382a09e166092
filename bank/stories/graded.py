"""Two causes of one effect, where the first cause comes in three grades.

Its `yes` is a noun. The risk pushes it up the grades, and a higher grade makes the effect likelier.
"""

from typing import NamedTuple

from pgmquiz.bank.stories.two_causes import Happening, TwoCauses


class Graded(NamedTuple):
    story: TwoCauses
    grades: tuple[str, str, str]


def _graded(title: str, setting: str, grades: str, **roles: tuple[str, str]) -> Graded:
    low, middle, high = grades.split()
    cast = {role: Happening(*own) for role, own in roles.items()}
    return Graded(TwoCauses(title, setting, **cast), (low, middle, high))


STORIES = (
    _graded(
        "Will the ferry sail?",
        "An island ferry can be cancelled because of the sea or because of its engine.",
        "calm choppy rough",
        risk=("G", "a gale blew overnight"),
        cause=("S", "the state of the sea"),
        rival=("E", "the engine has a fault"),
        effect=("C", "the crossing is cancelled"),
        sign=("H", "the harbour hotel is full"),
    ),
    _graded(
        "A late parcel",
        "A parcel can be held up by traffic or by a wrong address.",
        "light moderate heavy",
        risk=("R", "there are roadworks on the route"),
        cause=("T", "the traffic"),
        rival=("W", "the address is wrong"),
        effect=("L", "the parcel is late"),
        sign=("C", "the customer complains"),
    ),
    _graded(
        "A sneezy morning",
        "Sneezing can come from pollen or from a cold.",
        "low medium high",
        risk=("W", "the day is warm and dry"),
        cause=("L", "the pollen level"),
        rival=("C", "the patient has a cold"),
        effect=("S", "the patient is sneezing"),
        sign=("B", "the patient buys tissues"),
    ),
    _graded(
        "An overheating laptop",
        "A laptop can overheat under load or because of a blocked vent.",
        "light moderate heavy",
        risk=("V", "a video is being exported"),
        cause=("L", "the load on the processor"),
        rival=("B", "the vent is blocked"),
        effect=("H", "the laptop overheats"),
        sign=("F", "the fan is loud"),
    ),
    _graded(
        "A flooded lane",
        "A country lane can flood from the stream beside it or from a blocked drain.",
        "low normal high",
        risk=("R", "it rained all night"),
        cause=("S", "the level of the stream"),
        rival=("D", "the drain is blocked"),
        effect=("F", "the lane is flooded"),
        sign=("B", "the school bus is diverted"),
    ),
    _graded(
        "A misheard command",
        "A voice assistant can mishear because of noise or because its user is far away.",
        "faint moderate loud",
        risk=("T", "the television is on"),
        cause=("N", "the background noise"),
        rival=("F", "the user is far away"),
        effect=("M", "the command is misheard"),
        sign=("A", "the user asks again"),
    ),
    _graded(
        "Damaged seedlings",
        "A bed of seedlings can be damaged by slugs or by frost.",
        "small medium large",
        risk=("W", "the week was wet"),
        cause=("S", "the slug population"),
        rival=("F", "there was a frost"),
        effect=("D", "the seedlings are damaged"),
        sign=("R", "the bed is replanted"),
    ),
    _graded(
        "A power cut",
        "A village can lose power when demand surges or when a line is damaged.",
        "low normal high",
        risk=("W", "it is a winter evening"),
        cause=("D", "the demand for power"),
        rival=("L", "a line is damaged"),
        effect=("C", "the power is cut"),
        sign=("G", "the clinic's generator is running"),
    ),
)
