"""The workspace that all pages share, and the ways to change it."""

import os
from collections.abc import Iterable
from typing import Any

import streamlit as st

from pha_core.embedding.catalogue import MODELS
from pha_core.examples import EXAMPLES, open_example
from pha_core.server.access import SHARED_VARIABLE, check_offered, is_loopback, prepared_models
from pha_core.settings import Settings
from pha_core.tasks import Store
from pha_core.types.alignment import Alignment
from pha_core.ui import jobs, visit
from pha_core.workspace import Workspace


def serves_others() -> bool:
    return SHARED_VARIABLE in os.environ or not is_loopback(st.get_option("server.address") or "")


STORE = Store(2**30) if serves_others() else Store()
task = STORE.task  # for work that needs no loaded sequences


def workspace() -> Workspace:
    return visit.current().workspace


def update(**changes: Any) -> None:
    _keep(workspace().replace(**changes))


def change_settings(**changes: Any) -> None:
    """An epsilon chosen for other distances means nothing, so it returns to the suggestion."""
    old = workspace().settings
    new = old.replace(**changes)
    if "epsilon" not in changes and not new.measures_like(old):
        new = new.replace(epsilon=None)
    update(settings=new)


def set_realign(realign: bool) -> None:
    """A kept alignment is clustered by identity, so that it needs no model."""
    change_settings(distance=Settings.distance if realign else "identity", dimension=0)
    update(realign=realign)


def select(ids: Iterable[str]) -> None:
    update(selected_ids=tuple(dict.fromkeys(ids)))


def select_columns(alignment: Alignment, columns: Iterable[int]) -> None:
    _keep(workspace().with_columns(alignment, columns))


def save_group(name: str, ids: Iterable[str]) -> None:
    _keep(workspace().with_group(name, ids).replace(colour_by="groups"))


def load(new: Workspace) -> None:
    """Replace everything. The sidebar offers the way back."""
    visitor, old = visit.current(), workspace()
    _keep(new)
    jobs.leave_all()
    st.session_state.pop("replacing", None)  # the Sequences page shows what was loaded
    own_is_waiting = visitor.previous and visitor.previous.holds_own_input
    if old.holds_own_input or (old.example and not own_is_waiting):
        visitor.previous = old


def load_example(name: str) -> None:
    example = open_example(name)
    if not EXAMPLES[name].preset:
        model = settings_for_new_input().model
        example = example.replace(settings=example.settings.replace(model=model))
    load(example)


def settings_for_new_input() -> Settings:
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


def _keep(new: Workspace) -> None:
    """Widgets, links and project files all pass here, so a room's limits are checked once."""
    if serves_others():
        for settings in {new.settings, *new.pinned} - {workspace().settings, *workspace().pinned}:
            check_offered(settings)
    visit.current().workspace = new
