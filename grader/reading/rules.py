"""Tables of patterns, each with the text that goes with it."""

import re

Rules = list[tuple[re.Pattern[str], str]]


def compiled(*rules: tuple[str, str]) -> Rules:
    return [(re.compile(pattern), text) for pattern, text in rules]


def rewritten(text: str, rules: Rules) -> str:
    """Replace each pattern in turn."""
    for pattern, replacement in rules:
        if pattern.search(text):  # much quicker than a substitution that finds nothing
            text = pattern.sub(replacement, text)
    return text
