"""The workspace that all pages share, and the ways to change it."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from pha_core.embedding.catalogue import MODELS
from pha_core.examples import EXAMPLES, open_example
from pha_core.server.access import check_offered, prepared_models
from pha_core.server.saved_work import SavedWork, is_worth_keeping
from pha_core.settings import Settings
from pha_core.tasks import Store
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.ui import jobs, visit
from pha_core.ui.middleware import serves_others
from pha_core.workspace import Workspace

STORE = Store(2**30) if serves_others() else Store()
SAVED = None if serves_others() else SavedWork(STORE)
_MOST_PREVIOUS = 8
task = STORE.task  # for work that needs no loaded sequences


def workspace() -> Workspace:
    return visit.current().workspace


def update(**changes: Any) -> None:
    keep(workspace().replace(**changes))


def choose(**values: Any) -> None:
    """Set options of the pages."""
    keep(workspace().choose(**values))


def change_settings(**changes: Any) -> None:
    keep(workspace().with_settings(**changes))


def set_realign(realign: bool) -> None:
    """A kept alignment is clustered by identity, so that it needs no model."""
    change_settings(distance=Settings.distance if realign else "identity", dimension=0)
    update(realign=realign)


def select(ids: Iterable[str]) -> None:
    update(selected_ids=tuple(dict.fromkeys(ids)))


def select_columns(alignment: Alignment, columns: Iterable[int]) -> None:
    keep(workspace().with_columns(alignment, columns))


def add_to_group(name: str, ids: Iterable[str]) -> None:
    members = workspace().groups.get(" ".join(name.split()), ())
    keep(workspace().with_group(name, (*members, *ids)).replace(colour_by="groups"))


def load(new: Workspace, key: str | None = None) -> None:
    """Replace everything. The sidebar offers the way back. `key` names work that is resumed."""
    visitor, old = visit.current(), workspace()
    _check(new)  # before the old work is set aside
    visitor.previous.pop(key or "", None)
    if old.source is not None:
        _set_aside(visitor, old)
    in_use = {each.work_key for each in visit.open_elsewhere()}
    visitor.work_key = key if key and key not in in_use else visit.new_key()
    _hold(new)
    jobs.leave_all()
    visitor.uploads.clear()
    st.session_state.pop("replacing", None)  # the Sequences page shows what was loaded


def _set_aside(visitor: visit.Visit, old: Workspace) -> None:
    """Of too many, examples give way first, and unchanged ones before those."""
    previous = visitor.previous
    previous[visitor.work_key] = old
    if len(previous) > _MOST_PREVIOUS:
        worth = {k: (each.holds_own_input, is_worth_keeping(each)) for k, each in previous.items()}
        del previous[min(list(worth)[:-1], key=worth.__getitem__)]
    if SAVED:
        SAVED.leave(visitor.work_key)


def load_input(source: Sequences | Alignment, name: str) -> None:
    old = workspace()
    load(
        old.filled_with(source, name)
        if old.source is None
        else Workspace.of(source, name, _carried_settings())
    )


def load_example(name: str) -> None:
    example = open_example(name)
    if not EXAMPLES[name].preset:
        model = _carried_settings().model
        example = example.replace(settings=example.settings.replace(model=model))
    load(example)


def _carried_settings() -> Settings:
    """The visitor's own choices carry over; those that came with the old input do not."""
    old = workspace()
    if old.example and EXAMPLES[old.example].preset:
        return Settings()
    settings = old.settings.replace(epsilon=None, cluster_count=None)
    if old.keeps_alignment and settings.distance == "identity":
        return settings.replace(distance=Settings.distance)
    return settings


def offered_models() -> list[str]:
    return prepared_models() if serves_others() else list(MODELS)


def keep(new: Workspace) -> None:
    """Every change passes here, from widgets, links and project files alike."""
    _check(new)
    _hold(new)


def _hold(new: Workspace) -> None:
    visitor = visit.current()
    visitor.workspace = new
    if SAVED and new.source is not None:
        SAVED.keep(visitor.work_key, new, visitor.place())


def _check(new: Workspace) -> None:
    if serves_others():
        for settings in {new.settings, *new.pinned} - {workspace().settings, *workspace().pinned}:
            check_offered(settings)
