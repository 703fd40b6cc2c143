"""The Python that reproduces a report."""

import math
from dataclasses import asdict

from pha_core.examples import DATABASE_NAME
from pha_core.workspace import OPTIONS, Workspace

_SCRIPT = '''\
"""Computes this report's results again. Run it from the report's folder."""

{imports}from pha_core import Analysis, {reader}write_alignment
from pha_core.project import open_project
from pha_core.report import write_report
from pha_core.tasks import Store

workspace = open_project("project.pha", Store())
{source}
run = Analysis(
    source,
{settings}
{edits})
write_alignment(run.alignment, "reproduced.afa")

# Every table and figure. Groups, chosen sequences and uploaded files come from the project.
{choices}write_report(workspace.replace(settings=run.settings), "reproduced", run.store)
{search}'''
_SEARCH = """
# The project holds the search's hits, but not its database. To search again, give that file:
#     python reproduce.py DATABASE
if database := {database}:
    found = find_homologs(
        workspace.search.asked,
        database,
{options}
    )
    Path("reproduced-hits.m8").write_text(found.below({evalue!r}).to_table(header=False), "utf-8")
"""


def reproducing_script(workspace: Workspace) -> str:
    """Every setting is spelt out, since defaults can change. No id or label is in it."""
    plain = not workspace.keeps_alignment and not workspace.excluded and not workspace.edited
    values = {
        name: 'float("inf")' if value == math.inf else ascii(value)
        for name, value in asdict(workspace.settings).items()
        if name != "device"
    }
    chosen = "".join(
        f"    {name}={value!a},\n"
        for name, value in workspace.options.changed.items()
        if not OPTIONS[name].names_input and not OPTIONS[name].screen_only
    )
    return _SCRIPT.format(
        choices=f"workspace = workspace.choose(\n{chosen})\n" if chosen else "",
        edits="    edited=workspace.edited,  # the hand edits, which the project holds\n"
        if workspace.edited
        else "",
        imports="import sys\nfrom pathlib import Path\n\n" * bool(workspace.search),
        reader="find_homologs, " * bool(workspace.search) + "read_sequences, " * plain,
        search=_search(workspace),
        source='source = read_sequences("data/sequences.fa", protein=True)'
        if plain
        else "source = workspace.included  # as loaded, less the excluded sequences",
        settings="\n".join(f"    {name}={value}," for name, value in values.items()),
    )


def _search(workspace: Workspace) -> str:
    if workspace.search is None:
        return ""
    result = workspace.search.result
    named = asdict(result.options) | {"model": result.model, "profile": bool(result.family)}
    values = {name: ascii(value) for name, value in named.items()}
    values["precision"] = ascii(workspace.settings.precision)
    if result.family:
        values["reference"] = "workspace.search.result[0].query.id"
    bundled = result.database == DATABASE_NAME
    return "\nfrom pha_core.examples import DATABASE\n" * bundled + _SEARCH.format(
        database=f"next(iter(sys.argv[1:]), {'DATABASE' if bundled else None})",
        options="\n".join(f"        {name}={value}," for name, value in values.items()),
        evalue=workspace.options.search.evalue,
    )
