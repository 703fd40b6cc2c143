"""An alignment as a profile hidden Markov model, in HMMER's text format."""

import io
import re
from os import PathLike
from pathlib import Path

import numpy as np

from pha_core.errors import UnavailableError
from pha_core.formats.disk import write_together
from pha_core.formats.tables import safe_name
from pha_core.types.alignment import Alignment

_MAPPED = re.compile(r"^ *[0-9]+(?: +\S+){20} +([0-9]+) ", re.MULTILINE)


def format_hmm(alignment: Alignment, name: str = "family") -> str:
    """What `hmmbuild` makes with its defaults, less the date, so that it is the same each time.

    Residues in no column are insertions of the profile too.

    >>> from pha_core.formats import parse_alignment
    >>> format_hmm(parse_alignment(">a\\nMKVLA\\n>b\\nMK-LA\\n"), "two").splitlines()[1:3]
    ['NAME  two', 'LENG  5']
    """
    check_one_family(alignment)
    text = _built(alignment, name)
    if (whole := alignment.expanded()) is alignment:
        return text
    # The match states stay those of the columns, which the profile's MAP field lists.
    matched = np.isin(alignment.residue_columns + 1, np.array(_MAPPED.findall(text), int))
    marks = np.full(whole.width, ".")
    marks[whole.residue_columns[matched]] = "x"
    return _built(whole, name, "".join(marks))


def check_one_family(alignment: Alignment) -> None:
    if (count := alignment.coverage.family_count) > 1:
        raise UnavailableError(
            f"A profile describes one family, and this alignment holds {count:,} unrelated groups. "
            "Keep the sequences of one."
        )


def write_hmm(alignment: Alignment, path: str | PathLike[str], name: str | None = None) -> None:
    """Write `format_hmm`. Unless it has a `name`, the profile takes the file's.

    >>> from pha_core.formats import parse_alignment
    >>> write_hmm(parse_alignment(">a\\nMKVLA\\n>b\\nMK-LA\\n"), "two.hmm")
    """
    write_together({Path(path): format_hmm(alignment, name or Path(path).stem)})


def _built(alignment: Alignment, name: str, match_marks: str = "") -> str:
    from pyhmmer import easel, errors, plan7

    amino = easel.Alphabet.amino()
    rows = (row.tobytes().decode().replace("*", "X") for row in alignment.letters)
    texts = [easel.TextSequence(name=str(k), sequence=row) for k, row in enumerate(rows)]
    held = easel.TextMSA(name=safe_name(name, "family"), sequences=texts)
    if match_marks:
        held.reference = match_marks
    builder = plan7.Builder(amino, architecture="hand" if match_marks else "fast")
    try:
        hmm = builder.build_msa(held.digitize(amino), plan7.Background(amino))[0]
    except errors.UnexpectedError as error:
        raise UnavailableError(
            "No profile can be made, since no column has a residue in half of the sequences."
        ) from error
    hmm.creation_time = hmm.command_line = None
    hmm.write(file := io.BytesIO())
    return file.getvalue().decode()
