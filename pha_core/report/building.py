"""All the files of a report, in memory."""

import hashlib
import json
from dataclasses import asdict
from importlib.resources import files as package_files
from typing import NamedTuple

from plotly.offline import get_plotlyjs

from pha_core.alignment.unrelated import describe_unrelated
from pha_core.analysis import Analysis
from pha_core.errors import LimitError
from pha_core.formats.tables import safe_name
from pha_core.methods import describe_clusters, methods_of
from pha_core.progress import report
from pha_core.project import save_project
from pha_core.project.archive import zip_of
from pha_core.project.provenance import provenance_of
from pha_core.report.rendering import TEMPLATES, Rendered, render
from pha_core.report.script import reproducing_script
from pha_core.report.sections import SECTIONS
from pha_core.runtime.umap_process import start_umap
from pha_core.tasks import Store
from pha_core.version import __version__
from pha_core.views.curation import classifying_steps
from pha_core.views.tree import importing_steps
from pha_core.views.work import Work
from pha_core.wording import counted, uncited
from pha_core.workspace import Workspace
from pha_core.workspace.pages import OPTIONS, title_of

INDEX = "index.html"
MANIFEST = "provenance.json"
TOP_LEVEL = (
    *(INDEX, MANIFEST, "methods.txt", "reproduce.py", "project.pha"),
    *("assets", "data", "figures", "tables"),
)


class Missing(NamedTuple):
    """A view that does not exist for this input."""

    title: str
    reason: str


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _summary(run: Analysis) -> list[str]:
    lengths = run.sequences.lengths
    facts = [f"{counted(len(lengths), 'sequence')} of {lengths.min()} to {lengths.max()} residues."]
    if Analysis.clusters.task(run).ready:
        facts.append(describe_clusters(run.clusters, run.settings))
    facts.append(f"The alignment has {counted(run.alignment.width, 'column')}.")
    if run.edited:
        facts.append(f"It was edited by hand: {counted(run.edited.edits.done, 'edit')}.")
    return facts + describe_unrelated(run.alignment, advice="")


def build_report(
    workspace: Workspace, store: Store | None = None
) -> tuple[dict[str, bytes], list[Missing]]:
    """The content of each file by its path, and the views that could not be drawn."""
    run = workspace.analysis(store)
    start_umap()
    Analysis.alignment.task(run).result()  # if this is refused, so is the whole report
    work = Work(workspace, run)
    views = [(name, view) for name, views_of in SECTIONS.items() for view in views_of(work)]
    sections: dict[str, list[Rendered]] = {}
    for done, (section, view) in enumerate(views):
        report(f"Drawing the report: {section}", done, len(views))
        sections.setdefault(section, []).append(render(view))
    items = [item for each in sections.values() for item in each]
    drawn = {name for name, each in sections.items() if not all(item.reason for item in each)}
    shown = [item.view.name for item in items if not item.reason]
    steps = [*classifying_steps(workspace) * ("classes" in shown)]
    if workspace.tree and "tree" in shown:
        shown.remove("tree")
        steps += importing_steps(work)
    numbering = workspace.numbering()
    steps += [uncited(numbering.describe())] * (not numbering.is_plain)
    options = workspace.options.renumbered(numbering)
    methods = methods_of(run, shown, options, steps, workspace.origin, workspace.steps)
    script = reproducing_script(workspace)
    missing = [Missing(item.view.title, item.reason) for item in items if item.reason]
    files = {path: content for item in items for path, content in item.files.items()}
    try:
        files["project.pha"] = save_project(workspace, run.store)
    except LimitError as error:
        missing.append(Missing("Project file", str(error)))
    provenance = provenance_of(run)
    page = TEMPLATES.get_template(INDEX).render(
        root="",
        name=workspace.name,
        version=__version__,
        summary=_summary(run),
        notices=run.sequences.notices,
        sections={name: each for name, each in sections.items() if name in drawn},
        missing=missing,
        methods=methods,
        script=script,
        choices=[
            (title_of(OPTIONS[name]), OPTIONS[name].words(value))
            for name, value in options.changed.items()
            if not OPTIONS[name].screen_only
        ],
        provenance=provenance,
        has_project="project.pha" in files,
    )
    texts = {INDEX: page, "methods.txt": str(methods), "reproduce.py": script}
    texts["assets/plotly.min.js"] = get_plotlyjs()
    files |= {path: text.encode() for path, text in texts.items()}
    for asset in ("report.css", "report.js"):
        files[f"assets/{asset}"] = (package_files(__package__) / "templates" / asset).read_bytes()
    record = asdict(provenance) | {"files": {p: checksum(c) for p, c in files.items()}}
    files[MANIFEST] = json.dumps(record, indent=1).encode()
    return files, missing


def zip_report(files: dict[str, bytes], name: str) -> bytes:
    """Everything is inside one folder, so that unpacking scatters nothing."""
    return zip_of({f"{safe_name(name)}-report/{path}": content for path, content in files.items()})


def report_zip(workspace: Workspace, store: Store | None = None) -> bytes:
    return zip_report(build_report(workspace, store)[0], workspace.name)
