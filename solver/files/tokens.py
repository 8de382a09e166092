"""The words of a BIF or UAI file, each with its line for error messages."""

import re

from pgmquiz.solver.errors import ModelError
from pgmquiz.solver.exact import ratio
from pgmquiz.solver.files.rows import Place


class Tokens:
    def __init__(self, text: str, pattern: re.Pattern[str]) -> None:
        """Whatever `pattern` matches outside its first group is a comment."""
        self.words: list[str] = []
        self.lines: list[int] = []
        line, position = 1, 0
        for match in pattern.finditer(text):
            if match[1]:
                line += text.count("\n", position, match.start())
                position = match.start()
                self.words.append(match[1])
                self.lines.append(line)
        self.position = 0

    @property
    def upcoming(self) -> str | None:
        return self.words[self.position] if self.position < len(self.words) else None

    @property
    def place(self) -> Place:
        """Of the word that was taken last."""
        return Place(f"line {self.lines[max(self.position - 1, 0)] if self.lines else 1}")

    def take(self, what: str) -> str:
        if (word := self.upcoming) is None:
            raise ModelError(f"the file ends where {what} should follow; it may be cut short")
        self.position += 1
        return word

    def expect(self, *allowed: str) -> str:
        wanted = " or ".join(f"'{word}'" for word in allowed)
        word = self.take(wanted)
        if word.casefold() not in map(str.casefold, allowed):
            raise self.place.error(f"expected {wanted}, but found '{word[:40]}'")
        return word.casefold()

    def count(self, what: str) -> int:
        word = self.take(what)
        if not re.fullmatch("[0-9]{1,9}", word):
            raise self.place.error(f"expected {what}, but found '{word[:40]}'")
        return int(word)

    def number(self) -> str:
        word = self.take("a number")
        try:
            ratio(word)
        except ModelError as error:
            raise self.place.error(str(error)) from None
        return word
