"""Quantities that act on one another, to be turned from words into a graph.

Each story has more quantities than a problem uses. Every noun is singular.
"""

from typing import NamedTuple


class Quantity(NamedTuple):
    node: str
    noun: str
    causes: str = ""  # the one-letter nodes that act on it directly


class Influences(NamedTuple):
    title: str
    setting: str
    quantities: tuple[Quantity, ...]  # causes first

    def noun(self, node: str) -> str:
        return next(own.noun for own in self.quantities if own.node == node)


STORIES = (
    Influences(
        "A year in the vineyard",
        "A grower is modelling the harvest of a vineyard.",
        (
            Quantity("S", "the amount of sunshine"),
            Quantity("R", "the rainfall"),
            Quantity("F", "the use of fungicide"),
            Quantity("M", "the spread of mildew", "SRF"),
            Quantity("G", "the ripeness of the grapes", "S"),
            Quantity("Y", "the yield", "RM"),
            Quantity("Q", "the quality of the wine", "MG"),
            Quantity("E", "the estate's income", "YQ"),
        ),
    ),
    Influences(
        "The morning bus",
        "A bus company is modelling one of its morning routes.",
        (
            Quantity("W", "the weather"),
            Quantity("D", "the day of the week"),
            Quantity("R", "the extent of roadworks"),
            Quantity("T", "the density of traffic", "WDR"),
            Quantity("N", "the number of passengers", "WD"),
            Quantity("J", "the journey time", "TN"),
            Quantity("F", "the fuel consumption", "T"),
            Quantity("C", "the number of complaints", "NJ"),
        ),
    ),
    Influences(
        "A busy web shop",
        "An engineer is modelling an online shop.",
        (
            Quantity("A", "the amount of advertising"),
            Quantity("H", "the hour of the day"),
            Quantity("C", "the size of the cache"),
            Quantity("V", "the number of visitors", "AH"),
            Quantity("L", "the load on the database", "VC"),
            Quantity("R", "the response time", "LC"),
            Quantity("E", "the error rate", "L"),
            Quantity("S", "the number of sales", "VRE"),
        ),
    ),
    Influences(
        "Life in a lake",
        "An ecologist is modelling a small lake.",
        (
            Quantity("R", "the rainfall"),
            Quantity("F", "the use of fertiliser nearby"),
            Quantity("T", "the water temperature"),
            Quantity("N", "the nutrient level", "RF"),
            Quantity("A", "the growth of algae", "NT"),
            Quantity("O", "the oxygen level", "AT"),
            Quantity("C", "the clarity of the water", "RA"),
            Quantity("S", "the stock of fish", "OT"),
        ),
    ),
    Influences(
        "Marks on a course",
        "A tutor is modelling how students fare on a course.",
        (
            Quantity("B", "the student's background"),
            Quantity("M", "the student's motivation"),
            Quantity("D", "the difficulty of the paper"),
            Quantity("H", "the time spent studying", "M"),
            Quantity("U", "the depth of understanding", "BH"),
            Quantity("C", "the coursework mark", "HU"),
            Quantity("E", "the exam mark", "UD"),
            Quantity("G", "the final grade", "CE"),
        ),
    ),
    Influences(
        "Heating a house",
        "A surveyor is modelling the winter heating of a house.",
        (
            Quantity("O", "the outdoor temperature"),
            Quantity("W", "the quality of the insulation"),
            Quantity("S", "the thermostat setting"),
            Quantity("A", "the age of the boiler"),
            Quantity("H", "the demand for heat", "OWS"),
            Quantity("G", "the gas consumption", "HA"),
            Quantity("F", "the number of boiler faults", "HA"),
            Quantity("C", "the running cost", "GF"),
        ),
    ),
    Influences(
        "A day on the slopes",
        "The manager of a ski resort is modelling a day's business.",
        (
            Quantity("T", "the air temperature"),
            Quantity("W", "the wind speed"),
            Quantity("D", "the day of the week"),
            Quantity("S", "the depth of snow", "T"),
            Quantity("L", "the number of open lifts", "SW"),
            Quantity("V", "the number of visitors", "SD"),
            Quantity("Q", "the length of the queues", "LV"),
            Quantity("H", "the demand for hot drinks", "TV"),
        ),
    ),
    Influences(
        "Parts from a lathe",
        "A workshop is modelling the parts that it turns on a lathe.",
        (
            Quantity("H", "the hardness of the metal"),
            Quantity("S", "the cutting speed"),
            Quantity("C", "the flow of coolant"),
            Quantity("T", "the temperature of the tool", "SC"),
            Quantity("W", "the wear on the tool", "HT"),
            Quantity("V", "the level of vibration", "SW"),
            Quantity("F", "the surface finish", "WV"),
            Quantity("R", "the share of rejected parts", "F"),
        ),
    ),
    Influences(
        "A drone delivery",
        "A courier firm is modelling the flights of a delivery drone.",
        (
            Quantity("W", "the strength of the headwind"),
            Quantity("M", "the mass of the parcel"),
            Quantity("D", "the distance to the customer"),
            Quantity("S", "the speed over the ground", "WM"),
            Quantity("T", "the flight time", "SD"),
            Quantity("E", "the energy consumption", "MT"),
            Quantity("C", "the time needed to recharge", "E"),
            Quantity("R", "the customer's rating", "T"),
        ),
    ),
)
