"""Cases of two classes that go unrecorded, with two yes-or-no observations of each case.

Every observation is commoner in the first class.
"""

from typing import NamedTuple


class HiddenClasses(NamedTuple):
    """`repeats` are one observation made twice, so they can share a table. `signs` differ."""

    title: str
    setting: str
    case: str
    cases: str
    classes: tuple[str, str]
    repeats: tuple[str, str]
    signs: tuple[str, str]


STORIES = (
    HiddenClasses(
        "Seed packets without dates",
        "A gardener finds a box of seed packets whose dates have worn off.",
        "packet",
        "packets",
        ("fresh", "stale"),
        ("the first seed sown from it sprouts", "the second seed sown from it sprouts"),
        ("a seed sown from it sprouts", "its seeds are still glossy"),
    ),
    HiddenClasses(
        "Who has revised?",
        "A tutor sets a short anonymous quiz, for which only some students have revised.",
        "student",
        "students",
        ("prepared", "unprepared"),
        ("the first answer is correct", "the second answer is correct"),
        ("the definition is stated correctly", "the calculation is done correctly"),
    ),
    HiddenClasses(
        "Which ponds have newts?",
        "Volunteers survey ponds for newts, which are easy to miss and easy to confuse.",
        "pond",
        "ponds",
        ("occupied", "empty"),
        ("the first visit reports a newt", "the second visit reports a newt"),
        ("a search by torchlight reports a newt", "a water sample tests positive"),
    ),
    HiddenClasses(
        "Cracks that nobody can see",
        "A shipyard inspects welds without cutting them open.",
        "weld",
        "welds",
        ("cracked", "sound"),
        ("the first scan shows an echo", "the second scan shows an echo"),
        ("an ultrasound scan shows an echo", "an X-ray shows a shadow"),
    ),
    HiddenClasses(
        "Labels from a crowd",
        "A website has no moderator to say which posts are really spam.",
        "post",
        "posts",
        ("spam", "genuine"),
        ("one reader, picked at random, flags it", "a second such reader flags it"),
        ("it contains a link", "a reader flags it"),
    ),
    HiddenClasses(
        "Two kinds of customer",
        "A café suspects that its till receipts come from two kinds of customer.",
        "customer",
        "customers",
        ("commuter", "tourist"),
        ("the first order is to take away", "the second order is to take away"),
        ("the order is to take away", "the order is placed before nine"),
    ),
    HiddenClasses(
        "Mites in the hive",
        "A beekeeper checks hives for mites, with tests that are far from perfect.",
        "hive",
        "hives",
        ("infested", "healthy"),
        ("the first sample of bees tests positive", "the second sample tests positive"),
        ("a sample of bees tests positive", "its honey yield is low"),
    ),
    HiddenClasses(
        "A mixed box of cables",
        "Worn and good network cables have been thrown into one box, and they look alike.",
        "cable",
        "cables",
        ("worn", "good"),
        ("it drops data in the first trial", "it drops data in the second trial"),
        ("it drops data in a trial", "its resistance is high"),
    ),
)
