"""The manifest itself. It always holds the keys, hints and solutions."""

from pgmquiz.generator.export.sheet import Document, Request


def write(request: Request) -> Document:
    return Document(request.manifest.to_json())
