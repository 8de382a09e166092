"""Yes or no, in a word or in a sentence."""

import re
from collections.abc import Mapping

from ..errors import Unreadable
from .characters import plain_text
from .remarks import check_no_retraction

_DIRECT = {
    **dict.fromkeys(
        ("yes", "y", "true", "t", "1", "yeah", "yep", "ja", "oui", "sí", "evet", "✓", "✔"), True
    ),
    **dict.fromkeys(
        ("no", "n", "false", "f", "0", "nope", "nein", "não", "hayir", "✗", "✘"), False
    ),
}
_CLAIMS = {
    **dict.fromkeys(("holds", "hold", "correct", "right", "guaranteed", "guarantee"), True),
    **dict.fromkeys(("fails", "incorrect", "wrong"), False),
}
_INDEPENDENCE = {
    **dict.fromkeys(("independent", "independant", "indep", "separated", "seperated"), True),
    **dict.fromkeys(("dseparated", "dsep", "blocked"), True),
    **dict.fromkeys(("dependent", "dependant", "dep", "connected", "dconnected"), False),
    **dict.fromkeys(("open", "active", "unblocked"), False),
}
_CONDITION = re.compile(r"\bdepends\b(?! on \w\d*\b)|n/a|(?<!even )\bif\b|\bfalse when|\btrue when")
_REASON = re.compile(r"\b(?:because|since|as|given|via|through|when|once|would)\b")
_NEGATION = re.compile(r"\b(?:not|non|never|cannot)\b|n'?t\b(?<!ent)(?<!ant)")
_NOT_ALWAYS = re.compile("not (?:in general|necessarily|always)")
_AFTER_NO = {"it", "they", "the", "this", "there", "not", "no", "yes", "dependent", "false"}
_NO_PATH = re.compile(r"(?<!\w)no (?:[a-z]+ )?paths?\b")
LEAD = re.compile(
    r"^(?:(?:the |my )?(?:correct |right |final )?(?:answer|option|choice)(?: is)?:? "
    r"|i (?:choose|pick|think|say) )+"
)


def read_boolean(typed: str, about_independence: bool) -> bool:
    """Yes or no. A sentence will do, if it does not disagree with itself."""
    text = LEAD.sub("", plain_text(typed).replace("İ", "i").replace("ı", "i").casefold())
    text = re.sub(r"\btrail", "path", text)
    check_no_retraction(text)
    # "It would be true if ..." is a reason. "True if ..." is no answer.
    if _CONDITION.search(text.partition(" would ")[0]):
        raise Unreadable("Give one definite answer.")
    claims = _CLAIMS | _INDEPENDENCE if about_independence else _CLAIMS
    clauses = [c for c in re.split(r"[,.;:!/()]| - |\b(?:or|and|but|so)\b", text) if c.strip()]
    verdicts = set()
    terse = all(len(clause.split()) == 1 for clause in clauses)
    for position, clause in enumerate(clauses):
        stated, *reason = _REASON.split(clause, maxsplit=1)
        verdicts |= _verdicts(stated, claims, opening=position == 0 or terse)
        if reason and verdicts:
            break  # a reason may well mention a blocked path on the way to "dependent"
    if len(verdicts) != 1:
        raise Unreadable(
            "The answer says both yes and no." if verdicts else "No verdict was found."
        )
    return verdicts.pop()


def _verdicts(clause: str, claims: Mapping[str, bool], opening: bool) -> set[bool]:
    words = re.findall(r"[^\W_]+|[✓✔✗✘]", clause)
    negated = len(_NEGATION.findall(clause)) % 2 == 1
    if _NO_PATH.search(clause):  # this "no" negates, and is not the answer
        words.remove("no")
        negated = not negated
    if {"path", "paths"} & {*words} and not negated and not {"all", "every", "only"} & {*words}:
        # One blocked path settles nothing.
        claims = {word: verdict for word, verdict in claims.items() if word != "blocked"}
    if _NOT_ALWAYS.fullmatch(clause.strip()):
        return {False}
    found = {claims[word] != negated for word in words if word in claims}
    for position, word in enumerate(words):
        if word in ("true", "false"):
            found.add(_DIRECT[word] != negated)
        elif word in ("yes", "no") and _is_an_answer(words, position):
            found.add(_DIRECT[word])
        elif word in _DIRECT and opening and all(other in _DIRECT for other in words):
            found.add(_DIRECT[word])  # within a sentence, T or 1 is a node or a state
    return found


def _is_an_answer(words: list[str], position: int) -> bool:
    """Whether a yes or no stands by itself, unlike the one in "no comment"."""
    following = words[position + 1 : position + 2]
    if not following or following[0] in ("for", "in"):
        return True
    is_node = len(following[0].rstrip("0123456789")) <= 1 and words[2:3] in ([], ["is"])
    return position == 0 and (words[0] == "yes" or following[0] in _AFTER_NO or is_node)
