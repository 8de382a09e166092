"""Write the gallery, with one solved problem of each family, and the README's picture."""

import shutil
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

import pgmquiz


def write_gallery(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for topic in dict.fromkeys(entry.topic for entry in pgmquiz.families()):
        manifest = pgmquiz.generate(topic, seed="gallery", title=f"Gallery: {topic}")
        pgmquiz.export(manifest, folder / f"{topic}.md", solutions=True)


def write_picture(path):
    """The first two pages of the PDF that the README's first command makes."""
    manifest = pgmquiz.generate(["explaining-away", "d-separation"], seed=1)
    with tempfile.TemporaryDirectory() as folder:
        [file] = pgmquiz.export(manifest, Path(folder, "key.pdf"), solutions=True)
        document = pypdfium2.PdfDocument(file.read_bytes())
    left, right = (document[own].render(scale=1.6, grayscale=True).to_pil() for own in (0, 1))
    picture = Image.new("L", (2 * left.width + 2, left.height), "grey")
    picture.paste(left)
    picture.paste(right, (left.width + 2, 0))
    ImageOps.expand(picture, 2, "grey").quantize(16).save(path, optimize=True)


if __name__ == "__main__":
    write_gallery(Path(__file__).parent / "gallery")
    write_picture(Path(__file__).parent / "pages.png")
