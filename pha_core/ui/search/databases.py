"""The choice of database. A visitor to a shared server can give no path and start no download."""

import time

import streamlit as st

from pha_core import limits
from pha_core.examples import DATABASE_CREDIT
from pha_core.search.uniprot import SWISS_PROT, collection_named
from pha_core.server import databases
from pha_core.server.databases import Contents, Entry, Shelf
from pha_core.ui import jobs, options, state, text, widgets
from pha_core.ui.search import desk
from pha_core.ui.uploads import upload
from pha_core.wording import counted, describe_bytes, describe_seconds


def available() -> dict[str, Entry]:
    own = [desk.current().upload] if state.serves_others() else Shelf().entries()
    return {each.key: each for each in (*databases.offered(), *own) if each}


def chosen() -> Entry:
    entries = available()
    return entries.get(state.workspace().options.search.database, entries["example"])


def route() -> str:
    """A visitor cannot make the server embed a large database."""
    return "auto" if state.serves_others() else state.workspace().options.search.route


def show_choice() -> None:
    entries, entry = available(), chosen()
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        names = {key: each.name for key, each in entries.items()} | {"example": "Example"}
        options.control("search_database", offered=names, label_visibility="collapsed")
        if entry not in databases.offered():
            st.button(
                "Remove",
                type="tertiary",
                icon=":material/delete:",
                on_click=_remove,
                args=(entry,),
                help="From this list, with PHA's copy. Your own file stays.",
            )
    if contents := jobs.maybe(state.task(databases.contents_of, entry), "Reading the database"):
        st.caption(_describe(entry, contents))
    if state.serves_others():
        about = (
            f"Up to {databases.MOST_VISITOR_RESIDUES:,} residues. Nobody else can search it, and "
            "it is deleted with your visit."
        )
        upload("Or upload a small one", "database", _receive_privately, about)
        return
    about = "FASTA, gzipped or not, or an index from pha index. PHA keeps a copy for next time."
    upload("Or upload one, such as a proteome", "database", _receive, about)
    with st.container(horizontal=True):
        with st.popover("A path", icon=":material/folder_open:", key=f"path-{entry.key}"):
            _show_path()
        with st.popover("From UniProt", icon=":material/cloud_download:", key=_popover_key()):
            _show_uniprot()


def _popover_key() -> str:
    """Under a new key it is closed, and shows the progress behind it."""
    return f"uniprot-{st.session_state.get('downloads-asked', 0)}"


def _describe(entry: Entry, contents: Contents) -> str:
    model, residues = state.workspace().settings.model, contents.residue_count
    size = f"{counted(contents.count, 'sequence')}, {residues:,} residues."
    if contents.model:
        return f"{size} An index, made with model {text.plain(contents.model)}."
    if databases.goes_through_hmmer(contents, route()):
        return f"{size} HMMER will pick the candidates to embed, and can miss remote relatives."
    seconds = describe_seconds(limits.embedding_seconds(model, residues))
    disk = describe_bytes(limits.INDEX_BYTES_PER_RESIDUE * residues)
    credit = f" {DATABASE_CREDIT}" * (entry.key == "example")
    return f"{size} Its first search builds an index: {seconds}, {disk}.{credit}"


def _receive(data: bytes, name: str) -> None:
    state.choose(search_database=Shelf().add_upload(data, name))


def _receive_privately(data: bytes, name: str) -> None:
    entry = databases.private_upload(data, name)
    _hold_privately(entry)
    state.choose(search_database=entry.key)


def _hold_privately(entry: Entry | None) -> None:
    """The earlier upload is deleted at once, and with it any search that was still running."""
    if (old := desk.current().upload) and old.private:
        desk.update(errand=None)
        old.private.cleanup()
    desk.update(upload=entry)


def _remove(entry: Entry) -> None:
    if state.serves_others():
        _hold_privately(None)
    else:
        Shelf().remove(entry.key)
    state.choose(search_database="example")


def _show_path() -> None:
    def use() -> None:
        state.choose(search_database=Shelf().add_path(st.session_state["database-path"]))

    with st.form("database-path-form", border=False, width=380):
        st.text_input("A sequence file or an index on this machine", key="database-path")
        st.form_submit_button("Use this file", on_click=widgets.guarded(use))


def _show_uniprot() -> None:
    st.caption("These buttons contact UniProt. Your sequences are not sent.", width=380)
    with st.form("proteome-form", border=False, width=380):
        st.text_input(
            "A reference proteome's identifier",
            key="proteome",
            placeholder="UP000000625",
            help="Listed at uniprot.org/proteomes. UP000000625 is Escherichia coli K-12.",
        )
        st.form_submit_button(
            "Download the proteome",
            on_click=widgets.guarded(lambda: _download(st.session_state["proteome"])),
        )
    st.button(
        "Download Swiss-Prot",
        on_click=_download,
        args=(SWISS_PROT,),
        help="All reviewed proteins: over half a million, and about 100 MB.",
    )


def _download(collection: str) -> None:
    st.session_state["downloads-asked"] = st.session_state.get("downloads-asked", 0) + 1
    task = state.task(databases.add_download, collection_named(collection), time.time())
    desk.start("Downloading from UniProt", task, lambda key: state.choose(search_database=key))
