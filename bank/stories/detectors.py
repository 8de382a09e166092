"""A rare condition, and two imperfect ways to detect it."""

from typing import NamedTuple

from pgmquiz.bank.stories.two_causes import Happening


class Detectors(NamedTuple):
    """`outcome` is the first detector's result, and `second` the other's."""

    title: str
    setting: str
    condition: Happening
    outcome: Happening
    second: Happening

    @property
    def happenings(self) -> dict[str, Happening]:
        return {"condition": self.condition, "outcome": self.outcome, "second": self.second}


STORIES = (
    Detectors(
        "Is the weld cracked?",
        "A shipyard screens its welds for hidden cracks.",
        Happening("C", "the weld is cracked"),
        Happening("U", "the ultrasound scan shows a flaw", "the ultrasound scan shows no flaw"),
        Happening("X", "an X-ray shows a flaw"),
    ),
    Detectors(
        "Is the banknote forged?",
        "A bank examines the notes that shops hand in as doubtful.",
        Happening("F", "the note is forged"),
        Happening("L", "the note fails the lamp test", "the note passes the lamp test"),
        Happening("M", "the note fails a magnetic test"),
    ),
    Detectors(
        "Does the tree have blight?",
        "An orchard is surveyed for a blight that is hard to see from the ground.",
        Happening("B", "the tree has blight"),
        Happening("D", "a drone's camera flags the tree", "a drone's camera passes the tree"),
        Happening("L", "a leaf sample tests positive"),
    ),
    Detectors(
        "Is the payment fraudulent?",
        "An online shop screens its largest orders for stolen cards.",
        Happening("S", "the card is stolen"),
        Happening("F", "a filter flags the order", "a filter lets the order through"),
        Happening("B", "the bank queries the payment"),
    ),
    Detectors(
        "Is there food in the suitcase?",
        "An airport checks arriving luggage for food that may not be imported.",
        Happening("F", "the suitcase holds banned food"),
        Happening(
            "D", "a sniffer dog stops at the suitcase", "a sniffer dog walks past the suitcase"
        ),
        Happening("S", "a scanner flags the suitcase"),
    ),
    Detectors(
        "Is the well polluted?",
        "A district tests its wells for nitrate from the fields.",
        Happening("N", "the water has too much nitrate"),
        Happening("S", "a test strip turns pink", "a test strip stays white"),
        Happening("M", "a portable meter reads high"),
    ),
    Detectors(
        "Is the disk about to fail?",
        "A data centre looks for disks that will fail within the year.",
        Happening("F", "the disk is failing"),
        Happening("S", "the self-test gives a warning", "the self-test gives no warning"),
        Happening("V", "a vibration sensor gives a warning"),
    ),
    Detectors(
        "Is it a meteorite?",
        "A museum examines the odd stones that visitors bring in.",
        Happening("M", "the stone is a meteorite"),
        Happening("A", "the stone attracts a magnet", "the stone does not attract a magnet"),
        Happening("C", "the stone has a dark crust"),
    ),
    Detectors(
        "Is the pipe leaking?",
        "A water company surveys its buried pipes, one street at a time.",
        Happening("L", "the pipe is leaking"),
        Happening("H", "a microphone picks up a hiss", "a microphone picks up nothing"),
        Happening("C", "a thermal camera shows a cold patch"),
    ),
)
