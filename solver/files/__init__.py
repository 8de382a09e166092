"""Reading models from TOML, BIF and UAI files, and graphs from edges."""

from os import PathLike
from pathlib import Path

from pgmquiz.solver.errors import ModelError, SolverError
from pgmquiz.solver.files.bif import read_bif
from pgmquiz.solver.files.edges import has_link, read_edges
from pgmquiz.solver.files.toml import read_toml
from pgmquiz.solver.files.uai import read_uai
from pgmquiz.solver.models import AnyModel
from pgmquiz.solver.text import read_source, without_txt

_READERS = {"toml": read_toml, "bif": read_bif, "uai": read_uai}
MODEL_FILES = (".toml", ".bif", ".uai", ".txt", ".edges")
_NOT_EDGES = (".toml", ".bif", ".uai", ".csv", ".tsv")


def load_model(source: str | PathLike[str], *, encoding: str | None = None) -> AnyModel:
    """Read a .toml, .bif, .uai or .txt file, or edges such as "A->C, B->C" or "A--B, B--C"."""
    path = Path(source)
    suffix = path.suffix.casefold()
    if suffix not in MODEL_FILES:
        if isinstance(source, str) and has_link(source):
            return read_edges(source)
        raise ModelError(
            f"'{source}' is neither a .toml, .bif, .uai or .txt file, nor edges such as "
            '"A->B, B->C" (which need quotes in a shell)'
        )
    if suffix == ".txt" and path.stem.casefold().endswith(_NOT_EDGES):
        raise ModelError(without_txt(path))
    text = read_source(path, encoding)
    try:
        return read_model(text, suffix[1:])
    except SolverError as error:
        raise ModelError(f"{path}: {error}") from error


def read_model(text: str, format: str) -> AnyModel:
    model = _READERS.get(format, read_edges)(text)
    if not model.states:
        raise ModelError("there are no nodes")
    return model
