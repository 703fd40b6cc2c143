"""Growing an alignment without changing it."""

from typing import Unpack

from pha_core.alignment.addition import add_sequences
from pha_core.analysis import Analysis
from pha_core.errors import InputError, warn_caller
from pha_core.settings import SettingChanges, Settings, takes_settings
from pha_core.shortcuts.arguments import Aligned, as_alignment
from pha_core.types.alignment import Alignment, sequences_of
from pha_core.types.sequences import Sequences


@takes_settings
def add_to_alignment(
    alignment: Aligned,
    sequences: Sequences | Alignment,
    settings: Settings | None = None,
    *,
    keep_length: bool = False,
    **changes: Unpack[SettingChanges],
) -> Alignment:
    """The alignment's rows, paired exactly as they were, and then the new `sequences`.

    Insertions open new columns. With `keep_length` they are left out of the new rows instead.
    A warning names the rows that were cut, and those that match no better than chance.

    >>> from pha_core import make_sequences, parse_alignment
    >>> old = parse_alignment(">a\\nMKTAYIAKQRQISFVKSHFSRQ\\n>b\\nMKTAYIAK--QISFVKSHFSRQ\\n")
    >>> add_to_alignment(old, make_sequences({"c": "AKQRQISFVKSH"}), model="8M").rows[1:]
    ('MKTAYIAK--QISFVKSHFSRQ', '------AKQRQISFVKSH----')
    """
    if isinstance(alignment, Sequences) or not isinstance(sequences, Sequences | Alignment):
        raise InputError(
            "Give the Alignment first, from read_alignment, and then the new Sequences, from "
            "read_sequences or make_sequences."
        )
    settings = settings or (alignment.settings if isinstance(alignment, Analysis) else Settings())
    new = sequences_of(sequences)
    found = add_sequences(as_alignment(alignment), new, settings.replace(**changes), keep_length)
    warn_caller(found.warnings)
    return found.alignment
