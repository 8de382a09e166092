"""A hidden state that changes from step to step, and a noisy reading of it at each step.

A story has three `states` and three `symbols`, both in the order of a scale. Each symbol is the
typical reading of the state in the same place, and every state tends to last. A problem that wants
only two of either takes the ends of the scale: `story.some_states(2)`. States and symbols are
single lower-case words, and within a story no two of them begin with the same letter.

The phrases fit these frames: "one STEP", "HIDDEN is STATE" and "READING is SYMBOL". A step makes
its plural with an s.
"""

from typing import NamedTuple

Scale = tuple[str, str, str]


class SequenceStory(NamedTuple):
    title: str
    setting: str
    step: str
    hidden: str
    states: Scale
    reading: str
    symbols: Scale

    def some_states(self, count: int) -> tuple[str, ...]:
        return self.states if count == 3 else self.states[::2]

    def some_symbols(self, count: int) -> tuple[str, ...]:
        return self.symbols if count == 3 else self.symbols[::2]


STORIES = (
    SequenceStory(
        "Soil under the vines",
        "A grower cannot see the soil around the roots of a vine, but looks at its leaves daily.",
        "day",
        "the soil",
        ("dry", "moist", "wet"),
        "the foliage",
        ("limp", "soft", "firm"),
    ),
    SequenceStory(
        "Traffic in the tunnel",
        "A road tunnel has no cameras, so its traffic is judged from the buses that pass through.",
        "hour",
        "the traffic",
        ("free", "busy", "jammed"),
        "the bus",
        ("early", "punctual", "late"),
    ),
    SequenceStory(
        "A tag on a seal",
        "A tag on a seal cannot see what the animal is doing, but it does report its pulse.",
        "minute",
        "the seal",
        ("resting", "cruising", "hunting"),
        "its pulse",
        ("slow", "moderate", "fast"),
    ),
    SequenceStory(
        "A night's sleep",
        "A wristband tries to follow a night's sleep from the movements of the wearer's arm.",
        "minute",
        "the wearer",
        ("asleep", "dozing", "wakeful"),
        "the arm",
        ("still", "twitching", "restless"),
    ),
    SequenceStory(
        "The radio link",
        "A weather buoy sends packets ashore over a radio link whose quality comes and goes.",
        "time slot",
        "the link",
        ("good", "fair", "poor"),
        "the packet",
        ("intact", "damaged", "lost"),
    ),
    SequenceStory(
        "Inside the kiln",
        "A potter has no thermometer in the kiln, and judges its heat by the glow at a spyhole.",
        "check",
        "the kiln",
        ("cool", "warm", "hot"),
        "the glow",
        ("red", "orange", "yellow"),
    ),
    SequenceStory(
        "Fish in the bay",
        "Nobody can count the herring in a bay, but one boat records what it lands.",
        "week",
        "the stock of herring",
        ("thin", "normal", "plentiful"),
        "the catch",
        ("small", "medium", "large"),
    ),
    SequenceStory(
        "Listening to a hive",
        "A beekeeper leaves a hive closed, and follows the colony through a microphone inside it.",
        "day",
        "the colony",
        ("calm", "uneasy", "agitated"),
        "the hum",
        ("faint", "medium", "loud"),
    ),
    SequenceStory(
        "A restless volcano",
        "The pressure under a volcano cannot be measured, but a nearby station records tremors.",
        "week",
        "the pressure",
        ("low", "raised", "high"),
        "the tremor",
        ("weak", "moderate", "strong"),
    ),
    SequenceStory(
        "Someone else's server",
        "A monitor has no access to a remote server, but times its reply to a regular request.",
        "minute",
        "the server",
        ("idle", "busy", "overloaded"),
        "the reply",
        ("quick", "moderate", "slow"),
    ),
)
