"""What every stored record has in common."""

from typing import Annotated

from msgspec import Meta, Struct, json

# Ids end up in file names and in LMS identifiers.
Id = Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)]


class Stored(Struct, frozen=True, forbid_unknown_fields=True):
    pass


def pretty_json(value: object) -> str:
    return json.format(json.encode(value), indent=2).decode() + "\n"
