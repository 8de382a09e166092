"""A zip file that has the same bytes whenever it has the same content."""

from collections.abc import Collection, Iterable, Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo


def zipped(
    files: Mapping[str, str | bytes | Iterable[str]], executable: Collection[str] = ()
) -> bytes:
    """A long text may come in pieces, so that it is never held whole."""
    output = BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, so that the permissions are read
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            entry.compress_type = ZIP_STORED if name.endswith(".png") else ZIP_DEFLATED
            entry.compress_level = 3
            with archive.open(entry, "w") as file:
                for piece in [content] if isinstance(content, str | bytes) else content:
                    file.write(piece.encode() if isinstance(piece, str) else piece)
    return output.getvalue()
