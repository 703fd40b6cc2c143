"""The Python that reproduces a report."""

import math
from dataclasses import asdict

from pha_core.workspace import OPTIONS, Workspace

_SCRIPT = '''\
"""Computes this report's results again. Run it from the report's folder."""

from pha_core import Analysis, {reader}write_alignment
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

# Every table and figure. Groups, labels, the structure and chosen sequences come from the project.
{choices}write_report(workspace.replace(settings=run.settings), "reproduced", run.store)
'''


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
        reader="read_sequences, " if plain else "",
        source='source = read_sequences("data/sequences.fa", protein=True)'
        if plain
        else "source = workspace.included  # as loaded, less the excluded sequences",
        settings="\n".join(f"    {name}={value}," for name, value in values.items()),
    )
