"""The scripts, styles and markup that lie beside the Python of this package."""

from functools import cache
from importlib.resources import files


@cache
def source(path: str) -> str:
    return files(__package__).joinpath(path).read_text("utf-8")
