"""Cases that are rated on a scale, with two yes-or-no causes that each tend to raise the rating."""

from typing import NamedTuple

from pgmquiz.bank.stories.two_causes import Happening


class RatingStory(NamedTuple):
    """The phrases fit the frame "a JUDGE rates QUALITY, from LOW to HIGH". No cause is called R."""

    title: str
    setting: str
    case: str
    cases: str
    causes: tuple[Happening, Happening]
    judge: str
    quality: str
    low: str
    high: str


STORIES = (
    RatingStory(
        "A baker's notebook",
        "A bakery keeps notes on its trial loaves.",
        "loaf",
        "loaves",
        (Happening("P", "the dough proved overnight"), Happening("S", "the oven had steam")),
        "taster",
        "the crumb",
        "dense",
        "airy",
    ),
    RatingStory(
        "How clear was the call?",
        "A phone company records test calls and has them played back.",
        "call",
        "calls",
        (Happening("S", "the signal was strong"), Happening("H", "a headset was used")),
        "listener",
        "the sound",
        "garbled",
        "clear",
    ),
    RatingStory(
        "Tomatoes on trial",
        "A nursery compares ways of growing tomatoes.",
        "plant",
        "plants",
        (Happening("G", "the plant grew under glass"), Happening("F", "it was fed weekly")),
        "grower",
        "the crop",
        "meagre",
        "heavy",
    ),
    RatingStory(
        "Fresh from the kiln",
        "A pottery is trying out a new glaze.",
        "bowl",
        "bowls",
        (Happening("C", "the bowl cooled slowly"), Happening("D", "it was dipped twice")),
        "potter",
        "the finish",
        "patchy",
        "flawless",
    ),
    RatingStory(
        "Lost in translation",
        "A publisher tests a program that translates paragraphs.",
        "paragraph",
        "paragraphs",
        (
            Happening("S", "the original has short sentences"),
            Happening("G", "a glossary was supplied"),
        ),
        "reader",
        "the translation",
        "clumsy",
        "fluent",
    ),
    RatingStory(
        "Pictures of the night sky",
        "An astronomy club sorts through its photographs.",
        "photograph",
        "photographs",
        (Happening("T", "a tracking mount was used"), Happening("C", "the air was calm")),
        "member",
        "the image",
        "blurred",
        "sharp",
    ),
    RatingStory(
        "A better cup of coffee",
        "A roastery holds a blind tasting.",
        "cup",
        "cups",
        (Happening("G", "the beans were freshly ground"), Happening("W", "the water was filtered")),
        "taster",
        "the flavour",
        "flat",
        "rich",
    ),
    RatingStory(
        "Talks at a conference",
        "The organisers of a conference collect feedback on its talks.",
        "talk",
        "talks",
        (Happening("P", "the speaker had practised"), Happening("E", "there was a worked example")),
        "listener",
        "the delivery",
        "baffling",
        "lucid",
    ),
    RatingStory(
        "Fit for a swim?",
        "A council surveys the beaches along its coast.",
        "beach",
        "beaches",
        (Happening("B", "the beach has litter bins"), Happening("V", "volunteers tidy it")),
        "warden",
        "the sand",
        "littered",
        "spotless",
    ),
)
