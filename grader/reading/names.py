"""Names as they are typed: x1, x_1 and X₁ are one name, wherever that is unambiguous."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from ..errors import Unreadable
from .characters import plain_text

_SHORT = re.compile(r"[^\W\d_]_?\d*")
_WORD = re.compile(r"\w+")
_SEPARATOR = re.compile(r"[,;&∩∧]|\band\b")
_LONGEST_RUN = 40


class Names:
    """The names that an answer may use. Unless `closed`, others of the same shape pass too."""

    def __init__(self, known: Iterable[str], closed: bool = True, noun: str = "node") -> None:
        self.known = tuple(dict.fromkeys(known))
        self.closed = closed
        self.noun = noun
        self._by_spelling: dict[str, list[str]] = {}
        self._by_folding: dict[str, list[str]] = {}
        for name in self.known:
            spelling = _spelling(plain_text(name))
            self._by_spelling.setdefault(spelling, []).append(name)
            self._by_folding.setdefault(spelling.casefold(), []).append(name)

    @classmethod
    def of(cls, nodes: Collection[str], key: str) -> "Names":
        """The given nodes, or if there are none, whatever names the key uses."""
        if nodes:
            return cls(nodes)
        words = _WORD.findall(re.sub(r"_\{(\w+)\}", r"_\1", plain_text(key or "none")))
        return cls((word for word in words if word not in ("and", "none", "to")), closed=False)

    def knows(self, text: str) -> bool:
        return _spelling(text).casefold() in self._by_folding

    def one(self, text: str) -> str:
        names = self.listed(text)
        if len(names) != 1:
            raise Unreadable(f"'{text.strip()}' should be one {self.noun}.")
        return names[0]

    def listed(self, text: str) -> list[str]:
        """The names in a list, however it is punctuated, even run together as in ABC."""
        names = []
        for piece in _SEPARATOR.split(text):
            if whole := self._match(_unquoted(piece)):
                names.append(whole)
            else:
                names += [name for word in piece.split() for name in self._word(_unquoted(word))]
        return names

    def sorted(self, names: Iterable[str]) -> list[str]:
        # Alphabetical, because the order of a key's names must not show in an echo.
        return sorted(names, key=lambda name: (len(name), name) if self._short else (0, name))

    def _match(self, text: str) -> str | None:
        spelling = _spelling(text)
        if spelling.isdecimal() and spelling not in self._by_spelling:
            spelling = self._stem + spelling  # 3 for x3
        found = self._by_spelling.get(spelling) or self._by_folding.get(spelling.casefold(), [])
        if len(found) > 1:
            raise Unreadable(f"'{text}' could be {' or '.join(found)}; type it exactly.")
        return found[0] if found else None

    def _word(self, word: str) -> list[str]:
        if not word:
            return []
        if name := self._match(word):
            return [name]
        is_short = bool(_SHORT.fullmatch(word))
        if not is_short and (run := self._run(_spelling(word))):
            return run
        if self.closed or not _WORD.fullmatch(word):
            raise Unreadable(f"There is no {self.noun} '{word}'.")
        if word.isdecimal() or is_short or not self._short:
            return [self._stem + word if word.isdecimal() else _spelling(word).lower()]
        if re.fullmatch(r"(?:[A-Z]\d*)+|(?:[a-z]\d+)+", _spelling(word)):
            pieces = re.findall(r"\D\d*", _spelling(word))
            return [self._match(piece) or piece.casefold() for piece in pieces]
        raise Unreadable(f"'{word}' is not the name of a {self.noun}.")

    def _run(self, word: str) -> list[str] | None:
        """A word cut into known names. Digits stand alone only if no name has two of them."""
        if not self._short or len(word) > _LONGEST_RUN:
            return None
        digits = word.isdecimal() and all(len(name) <= 2 for name in self._by_spelling)
        pieces = list(word) if digits else re.findall(r"\D\d*|\d+", word)
        names = [self._match(piece) for piece in pieces]
        return [name for name in names if name] if all(names) else None

    @cached_property
    def _short(self) -> bool:
        return all(_SHORT.fullmatch(name) or name.isdecimal() for name in self._by_spelling)

    @cached_property
    def _stem(self) -> str:
        """The letter that all the names share, if they differ only in their numbers."""
        stems = {name.rstrip("0123456789") for name in self._by_spelling}
        return stems.pop() if len(stems) == 1 else ""


def _spelling(text: str) -> str:
    return re.sub(r"[_{} ]", "", text)


def _unquoted(text: str) -> str:
    """Quotes come in pairs, so A' is not A."""
    return re.sub(r"""^(['"])([^'"]*)\1$""", r"\2", text.strip())
