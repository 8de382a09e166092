"""Cases of up to three classes, with three yes-or-no features."""

from typing import NamedTuple


class Feature(NamedTuple):
    """`leaning` ranks the classes: the feature is commoner with a higher number, and rare at 0."""

    clause: str
    leaning: tuple[int, int, int]


class Classes(NamedTuple):
    title: str
    setting: str
    case: str
    cases: str
    classes: tuple[str, ...]
    features: tuple[Feature, ...]


STORIES = (
    Classes(
        "Sorting the inbox",
        "A mail program learns to file messages.",
        "message",
        "messages",
        ("advertising", "personal", "work"),
        (
            Feature("it mentions a discount", (2, 0, 0)),
            Feature("it greets the reader by name", (0, 2, 1)),
            Feature("it has an attachment", (0, 1, 2)),
        ),
    ),
    Classes(
        "What is wrong with the pump?",
        "A waterworks keeps a record of its pump inspections.",
        "pump",
        "pumps",
        ("worn", "sound", "clogged"),
        (
            Feature("it vibrates", (2, 0, 1)),
            Feature("it runs hot", (2, 0, 2)),
            Feature("its flow is low", (1, 0, 2)),
        ),
    ),
    Classes(
        "Reading the reviews",
        "An online shop sorts its reviews by their tone.",
        "review",
        "reviews",
        ("pleased", "annoyed", "neutral"),
        (
            Feature("it says thank you", (2, 0, 1)),
            Feature("it mentions a refund", (0, 2, 1)),
            Feature("it runs to several paragraphs", (1, 2, 0)),
        ),
    ),
    Classes(
        "Who visited the garden?",
        "A wildlife camera films animals at night, and a volunteer names them.",
        "animal",
        "animals",
        ("fox", "hedgehog", "cat"),
        (
            Feature("it moves quickly", (2, 0, 1)),
            Feature("it stays for more than a minute", (0, 2, 1)),
            Feature("it comes close to the house", (0, 1, 2)),
        ),
    ),
    Classes(
        "Routing the help desk",
        "A help desk sends each ticket to one of its teams.",
        "ticket",
        "tickets",
        ("billing", "software", "delivery"),
        (
            Feature("it quotes an amount of money", (2, 0, 1)),
            Feature("it includes a screenshot", (1, 2, 0)),
            Feature("it mentions a date", (1, 0, 2)),
        ),
    ),
    Classes(
        "Is the melon ready?",
        "A grower tests melons from the outside, then cuts them open to see.",
        "melon",
        "melons",
        ("ripe", "unripe", "overripe"),
        (
            Feature("it smells sweet", (1, 0, 2)),
            Feature("its stem is still green", (1, 2, 0)),
            Feature("it gives under the thumb", (1, 0, 2)),
        ),
    ),
    Classes(
        "Filing the news",
        "A news site files each article under one section.",
        "article",
        "articles",
        ("sport", "business", "science"),
        (
            Feature("it mentions a team", (2, 0, 1)),
            Feature("it quotes a percentage", (0, 2, 1)),
            Feature("it has a chart", (0, 1, 2)),
        ),
    ),
    Classes(
        "How did they travel?",
        "A phone app guesses how each journey was made, and its user confirms the answer.",
        "journey",
        "journeys",
        ("bus", "bicycle", "walking"),
        (
            Feature("it is longer than three kilometres", (2, 1, 0)),
            Feature("it passes through a park", (0, 1, 2)),
            Feature("it is made in the rain", (2, 0, 1)),
        ),
    ),
    Classes(
        "Who is visiting the site?",
        "The owner of a website labels the visits in its log.",
        "visit",
        "visits",
        ("robot", "reader", "buyer"),
        (
            Feature("it happens at night", (2, 0, 0)),
            Feature("it loads the pictures", (0, 2, 2)),
            Feature("it uses the search box", (0, 1, 2)),
        ),
    ),
)
