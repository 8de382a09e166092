"""The words around an answer. They may be passed over only if they leave it standing."""

import re
from collections.abc import Callable

from ..errors import Unreadable

IsName = Callable[[str], bool]

_RETRACTION = re.compile(
    r"\b(?:maybe|perhaps|possibly|probably|unsure|either|idea|clue|guess(?:ing)?|could|might"
    r"|no,? wait|sorry|oops|typo|meant|i mean|actually|instead|rather|otherwise|unless"
    r"|sometimes|except|or not|not equal|not sure|don'?t know|50/50)\b|\?|!=|=/=|<=|≠",
    re.IGNORECASE,
)
# A label that turns what follows it round, as in "Excluded: A, B".
_REVERSING_LABEL = re.compile(
    r"\b(?:not|wrong|false|incorrect|excluded?|remove|reversed?(?: order)?):", re.IGNORECASE
)
_ADDITION = re.compile(r"\b(?:or|else|also|plus|too|as well)\b", re.IGNORECASE)
_REASON = re.compile(
    r"(?<=\S),? (?:(?:because|since) |(?:where|which|after|using|by|from|as) (?=[^\W\d]))",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"\(?[a-h]\) (?=[^-+*/^])|\d+ [a-z]+:|(?:[Bb]y|[Ff]rom|[Uu]sing) [^\d,=]+,"
    r"|[^\W\d][^:=(\[{]*(?::(?!=)| (?:is|are|as)\b(?!.*:))"
)
_UNFINISHED = ("izes", "ises", "factors", "written", "given")  # as in "factorizes as ..."


def check_no_retraction(text: str, is_name: IsName | None = None) -> None:
    """A word that names one of the question's nodes, such as "either", is no hedge."""
    for found in _RETRACTION.findall(text):
        if not (is_name and is_name(found)):
            raise Unreadable(f"Give one definite answer, without '{found}'.")


def is_plain_reason(text: str) -> bool:
    """Whether it only explains, and offers no second answer."""
    return not _ADDITION.search(text)


def without_reason(text: str, is_name: IsName | None = None) -> str:
    """The answer in "..., because ..."."""
    check_no_retraction(text, is_name)
    if label := _REVERSING_LABEL.search(text):
        raise Unreadable(f"Give what is asked for, without '{label[0]}'.")
    answer, *reason = _REASON.split(text, maxsplit=1)
    if reason and not is_plain_reason(reason[0]):
        raise Unreadable("Give one definite answer, with nothing added to it in the reason.")
    return text if answer.casefold().endswith(_UNFINISHED) else answer


def without_introduction(text: str) -> str:
    """The answer in "(b) ...", "blanket: ...", "By Bayes' rule, ..." or "The blanket is ..."."""
    introduction = _INTRODUCTION.match(text)
    if not introduction or re.search(r"\bnot\b", introduction[0]):
        return text
    return text[introduction.end() :].strip()
