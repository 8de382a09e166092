"""The words of a BIF or UAI file, each with its line for error messages."""

import re
from collections.abc import Iterator

from pgmquiz.solver.errors import ModelError
from pgmquiz.solver.exact import ratio
from pgmquiz.solver.files.rows import Place


class Tokens:
    def __init__(self, text: str, pattern: re.Pattern[str]) -> None:
        """Whatever `pattern` matches outside its first group is a comment."""
        self._words = _words(text, pattern)
        self._line = 1
        self._next_line, self.upcoming = next(self._words)

    @property
    def place(self) -> Place:
        """Of the word that was taken last."""
        return Place(f"line {self._line}")

    def take(self, what: str) -> str:
        if (word := self.upcoming) is None:
            raise ModelError(f"the file ends where {what} should follow; it may be cut short")
        self._line = self._next_line
        self._next_line, self.upcoming = next(self._words)
        return word

    def expect(self, *allowed: str) -> str:
        wanted = " or ".join(f"'{word}'" for word in allowed)
        word = self.take(wanted)
        if word.casefold() not in map(str.casefold, allowed):
            raise self.place.error(f"expected {wanted}, but found '{word[:40]}'")
        return word.casefold()

    def count(self, what: str) -> int:
        word = self.take(what)
        if not re.fullmatch("[0-9]{1,18}", word):
            raise self.place.error(f"expected {what}, but found '{word[:40]}'")
        return int(word)

    def number(self) -> str:
        word = self.take("a number")
        try:
            ratio(word)
        except ModelError as error:
            raise self.place.error(str(error)) from None
        return word


def _words(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, str | None]]:
    line, position = 1, 0
    for match in pattern.finditer(text):
        if match[1]:
            line += text.count("\n", position, match.start())
            position = match.start()
            yield line, match[1]
    yield line, None
