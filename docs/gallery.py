"""Write the gallery: a page for each topic, with one solved problem of each family."""

import shutil
from pathlib import Path

import pgmquiz


def write_gallery(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for topic in dict.fromkeys(entry.topic for entry in pgmquiz.families()):
        manifest = pgmquiz.generate(topic, seed="gallery", title=f"Gallery: {topic}")
        pgmquiz.export(manifest, folder / f"{topic}.md", solutions=True)


if __name__ == "__main__":
    write_gallery(Path(__file__).parent / "gallery")
