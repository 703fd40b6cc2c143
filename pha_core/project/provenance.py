"""What computed a result, remembered across saving and opening."""

import platform
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version

from pha_core.analysis import Analysis
from pha_core.tasks import digest
from pha_core.version import __version__

_LIBRARIES = ("torch", "transformers", "numpy", "scipy", "numba", "scikit-learn", "gudhi")
# Notices are part of every task's key, so this one also keeps the results in a file, which anyone
# can edit, apart from those that a shared store holds for other people.
RESTORED = "Results were restored from a project file"


@dataclass(frozen=True)
class Provenance:
    """What computed a result. The revision is missing where no model was needed."""

    versions: dict[str, str]
    model: str
    model_revision: str | None = None


def _key(run: Analysis) -> str:
    return digest(["provenance", Analysis.embeddings.task(run).key])


def restore_provenance(run: Analysis, provenance: Provenance) -> None:
    run.store.put(_key(run), provenance)


def provenance_of(run: Analysis) -> Provenance:
    """That of the project the results came from, or else this installation's."""

    def current() -> Provenance:
        from pha_core.embedding.loading import hub_name, is_downloaded, locate

        model = run.settings.model
        versions = {"pha": __version__, "python": platform.python_version()}
        for name in _LIBRARIES:
            with suppress(PackageNotFoundError):  # GUDHI is not built for every machine
                versions[name] = version(name)
        return Provenance(
            versions=versions,
            model=hub_name(model),
            model_revision=locate(model).revision if is_downloaded(model) else None,
        )

    return run.store.get_or_compute(_key(run), current) if _key(run) in run.store else current()
