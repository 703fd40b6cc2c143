"""The commands that repeat a workspace's clusters and alignment."""

import shlex

from pha_core.formats.nucleotides import nucleotide_rows
from pha_core.formats.tables import safe_name
from pha_core.settings import ALIGNING
from pha_core.workspace.workspace import Workspace


def input_name(workspace: Workspace) -> str:
    """What the included sequences are called once they are downloaded for a command."""
    stem = safe_name(workspace.name.partition(".")[0]).lstrip("-") or "sequences"
    return f"{stem}-input.{'afa' if workspace.keeps_alignment else 'fa'}"


def repeating_commands(workspace: Workspace) -> list[str]:
    reading = ["--protein"] if nucleotide_rows(workspace.sequences.residues) else []

    def command(verb: str, output: str, *more: str, without: tuple[str, ...] = ()) -> str:
        words = ["pha", verb, input_name(workspace), *more, *reading]
        for name, value in workspace.settings.changed.items():
            if name not in without:
                words += [f"--{name.replace('_', '-')}", *[str(value)] * (value is not True)]
        return shlex.join([*words, "-o", output])

    if workspace.keeps_alignment:
        return [command("cluster", "clusters.tsv", "--keep-alignment", without=ALIGNING)]
    return [command("cluster", "clusters.tsv", without=ALIGNING), command("align", "aligned.afa")]
