"""The hidden file in which a batch notes how its results were made."""

import hashlib
from contextlib import suppress
from pathlib import Path

from pha_core.formats.disk import check_writable, writing_to
from pha_core.settings import Settings
from pha_core.tasks import digest
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences

_NAME = ".pha-batch"


class Journal:
    """Which settings made each result, by its content, so that other settings redo it."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._path = folder / _NAME
        check_writable(self._path)
        self._settings = digest(settings.replace(device=Settings.device))[:16]
        self._makers: dict[str, set[str]] = {}
        with suppress(OSError):
            for line in self._path.read_text("ascii", "replace").splitlines():
                content, _, maker = line.partition("\t")
                self._makers.setdefault(content, set()).add(maker)

    def agrees_with(self, result: bytes, family: Sequences | Alignment) -> bool:
        makers = self._makers.get(hashlib.sha256(result).hexdigest())
        return makers is None or self._maker(family) in makers

    def record(self, result: bytes, family: Sequences | Alignment) -> None:
        with writing_to(self._path), self._path.open("a") as file:
            file.write(f"{hashlib.sha256(result).hexdigest()}\t{self._maker(family)}\n")

    def _maker(self, family: Sequences | Alignment) -> str:
        """Annotation is carried into the result, so a change in it counts like one of settings."""
        if isinstance(family, Sequences):
            return self._settings
        return digest([self._settings, family.annotations, family.index])[:16]
