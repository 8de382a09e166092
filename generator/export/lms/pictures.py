"""Figures as PNG files, for the systems that do not show SVG."""

from collections.abc import Iterable
from hashlib import sha256
from html import escape

from pgmquiz.generator.escaping import stand_in
from pgmquiz.generator.figures.typst import pngs
from pgmquiz.grader.figures import Figure

_WIDTH = slice(16, 20)  # in a PNG's header


class Pictures:
    """Each is named by what it shows. Names in sequence would let a student guess the next."""

    def __init__(self, figures: Iterable[Figure]) -> None:
        distinct = list(dict.fromkeys(figures))
        images, missing = pngs(distinct)
        paths = [f"figures/figure_{sha256(own).hexdigest()[:16]}.png" for own in images]
        self.paths = dict(zip(distinct, paths, strict=True))
        self.files = dict(zip(paths, images, strict=True))
        codes = " ".join(map(stand_in, missing))
        self.losses = [f"for want of a font, figures show the codes {codes}"] if missing else []

    def tag(self, _: str, figure: Figure, description: str) -> str:
        """They are drawn larger than they are shown, to stay sharp."""
        path = self.paths[figure]
        width = int.from_bytes(self.files[path][_WIDTH]) * 2 // 3
        return f'<img src="{path}" alt="{escape(description)}" width="{width}"/>'
