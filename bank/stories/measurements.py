"""Cases of up to three classes, with two measured features.

The units are such that whole numbers, a few either side of a class's mean, are believable.
"""

from typing import NamedTuple


class Measure(NamedTuple):
    quantity: str
    unit: str
    means: tuple[int, int, int]  # a typical one for each class


class Measurements(NamedTuple):
    title: str
    setting: str
    case: str
    cases: str
    classes: tuple[str, ...]
    features: tuple[Measure, ...]


STORIES = (
    Measurements(
        "Listening to the motors",
        "A factory monitors the motors on its conveyor belts.",
        "motor",
        "motors",
        ("sound", "worn", "failing"),
        (
            Measure("temperature", "degrees Celsius", (43, 49, 55)),
            Measure("vibration", "millimetres per second", (6, 11, 16)),
        ),
    ),
    Measurements(
        "Which flock laid the egg?",
        "A farm keeps flocks of hens of different ages.",
        "egg",
        "eggs",
        ("young flock", "mature flock", "old flock"),
        (
            Measure("mass", "grams", (54, 60, 66)),
            Measure("length", "millimetres", (53, 57, 61)),
        ),
    ),
    Measurements(
        "How was the coffee ground?",
        "A coffee machine keeps a log of the espressos that it makes.",
        "espresso",
        "espressos",
        ("coarse grind", "medium grind", "fine grind"),
        (
            Measure("brewing time", "seconds", (21, 27, 33)),
            Measure("mass", "grams", (42, 37, 32)),
        ),
    ),
    Measurements(
        "How tired is the battery?",
        "A repair shop tests the batteries of second-hand phones.",
        "battery",
        "batteries",
        ("healthy", "tired", "failing"),
        (
            Measure("running time", "hours", (22, 17, 12)),
            Measure("temperature while charging", "degrees Celsius", (30, 35, 40)),
        ),
    ),
    Measurements(
        "Where did the leaf grow?",
        "A botanist collects beech leaves, which grow larger in the shade.",
        "leaf",
        "leaves",
        ("full sun", "half shade", "deep shade"),
        (
            Measure("length", "millimetres", (58, 64, 70)),
            Measure("width", "millimetres", (36, 41, 46)),
        ),
    ),
    Measurements(
        "How bad was the traffic?",
        "A bus company studies the trips on one of its routes.",
        "trip",
        "trips",
        ("light traffic", "moderate traffic", "heavy traffic"),
        (
            Measure("duration", "minutes", (24, 30, 36)),
            Measure("top speed", "kilometres per hour", (48, 43, 38)),
        ),
    ),
    Measurements(
        "What kind of day was it?",
        "A weather station keeps a record of summer days.",
        "day",
        "days",
        ("fine", "showery", "wet"),
        (
            Measure("midday temperature", "degrees Celsius", (24, 19, 14)),
            Measure("wind speed", "knots", (7, 12, 17)),
        ),
    ),
    Measurements(
        "How old is the mussel?",
        "A marine biologist measures the mussels on a stretch of shore.",
        "mussel",
        "mussels",
        ("young", "mature", "old"),
        (
            Measure("length", "millimetres", (32, 39, 45)),
            Measure("width", "millimetres", (16, 20, 24)),
        ),
    ),
    Measurements(
        "Which stroke was that?",
        "A sports watch records each lap that its wearer swims.",
        "lap",
        "laps",
        ("front crawl", "backstroke", "breaststroke"),
        (
            Measure("duration", "seconds", (46, 52, 58)),
            Measure("stroke rate", "strokes per minute", (34, 29, 24)),
        ),
    ),
)
