"""Putting a report on disk, whole, and without harming a file that is not an earlier report's."""

import json
import shutil
from os import PathLike
from pathlib import Path

from pha_core.errors import OutputError
from pha_core.formats.disk import check_writable, write_together, writing_to
from pha_core.report.building import (
    INDEX,
    MANIFEST,
    TOP_LEVEL,
    Missing,
    build_report,
    checksum,
    zip_report,
)
from pha_core.tasks import Store
from pha_core.workspace import Workspace

_DESKTOP_LITTER = (".DS_Store", "Thumbs.db")


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _files_in_the_way(folder: Path) -> list[Path]:
    """Those under the report's own names that an earlier report did not leave just as they are."""
    try:
        ours = dict(json.loads((folder / MANIFEST).read_bytes())["files"])
        ours[MANIFEST] = checksum((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, KeyError, TypeError):
        ours = {}
    return [
        path
        for top in TOP_LEVEL
        for path in (folder / top, *sorted((folder / top).rglob("*")))
        if path.is_file() and path.name not in _DESKTOP_LITTER
        if ours.get(path.relative_to(folder).as_posix()) != checksum(path.read_bytes())
    ]


def check_destination(path: Path) -> None:
    """Fail before the long work, not after it."""
    if _is_zip(path):
        check_writable(path)
        return
    with writing_to(path):
        nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
        if not nearest.is_dir():
            raise OutputError(f"Cannot write the report in {nearest}: it is a file, not a folder.")
        if in_the_way := _files_in_the_way(path):
            raise OutputError(
                f"The report would replace {in_the_way[0]}, which is not from an earlier report "
                "or was edited since. Choose another folder."
            )
    check_writable(nearest / INDEX)


def write_report(
    workspace: Workspace, path: str | PathLike[str], store: Store | None = None
) -> list[Missing]:
    """Write a folder, or a zip if the name ends in .zip. Returns the views that were not drawn."""
    path = Path(path)
    check_destination(path)
    files, missing = build_report(workspace, store)
    check_destination(path)
    if _is_zip(path):
        write_together({path: zip_report(files, workspace.name)})
    else:
        _write_folder(path, files)
    return missing


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Everything is written aside and then renamed. A folder with an index is a whole report."""
    with writing_to(folder) as beside:
        existed = folder.exists()
        staged = folder / beside.name if existed else beside
        try:
            for name, content in files.items():
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(content)
            if not existed:
                staged.rename(folder)
                return
            _swap(folder, staged, folder / f"{beside.stem}.old")
        finally:
            shutil.rmtree(staged, ignore_errors=True)


def _swap(folder: Path, new: Path, old: Path) -> None:
    """If a file cannot be moved, as when another program has it open, every move is undone."""
    moves = [(folder / top, old / top) for top in TOP_LEVEL if (folder / top).exists()]
    moves += [(new / top, folder / top) for top in reversed(TOP_LEVEL) if (new / top).exists()]
    old.mkdir()
    try:
        for source, target in moves:
            source.rename(target)
    except BaseException:
        for source, target in reversed(moves):
            if target.exists() and not source.exists():
                target.rename(source)
        old.rmdir()
        raise
    shutil.rmtree(old, ignore_errors=True)
