"""The character matrix of a NEXUS file. Biopython's reader refuses J, U and O."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.choices import Part, choose
from pha_core.formats.records import ROW, Records, check_growing_row, title_notices, with_matches
from pha_core.wording import shorten

_COMMENT = r"\[[^\[\]]*+\]"
for _ in range(8):  # comments may nest
    _COMMENT = rf"\[(?:[^\[\]]++|{_COMMENT})*+\]"
_QUOTED = r"""'(?:[^'\n]|'')*+'|"[^"\n]*+\""""
_COMMAND = re.compile(rf"""(?:[^;\['"]++|(?<![^\s=;\]])(?:{_QUOTED})|['"]|{_COMMENT})*+;""")
_TOKEN = re.compile(
    rf"(?:{_COMMENT}[^\S\n]*+)++|(\n)(?:\s++|{_COMMENT})*+|({_QUOTED}|=|[^\s\[=]++)"
)
_ALTERNATIVES = re.compile(r"[({][A-Za-z,]*+[)}]")
_MOST_OPTIONS = 1000


def _commands(text: str, position: int) -> Iterator[Iterator[str]]:
    """The words and line ends of each command, without comments. Words are only split when they
    are asked for, so that a faulty matrix is refused at its fault."""
    for _ in range(limits.MAX_ROWS):
        if not (command := _COMMAND.match(text, position)):
            return
        tokens = _TOKEN.finditer(text, position, command.end() - 1)
        yield dropwhile("\n".__eq__, (each[each.lastindex] for each in tokens if each.lastindex))
        position = command.end()


def _unquote(word: str) -> str:
    return word[1:-1].replace("''", "'") if len(word) > 1 and word[0] == word[-1] in "'\"" else word


def _options(words: list[str]) -> dict[str, str]:
    words = [word for word in words if word != "\n"] + ["", ""]
    return {
        word.lower(): _unquote(words[k + 2]) if words[k + 1] == "=" else "yes"
        for k, word in enumerate(words[:-2])
    }


def _number(options: dict[str, str], name: str) -> int | None:
    return int(options[name]) if re.fullmatch(r"\d{1,9}", options.get(name, "")) else None


def _matrix(words: Iterable[str], width: int, interleaved: bool) -> tuple[list[str], list[str]]:
    """A row ends with its line when interleaved, and otherwise at the declared width."""
    names: list[str] = []
    rows: list[list[str]] = []
    sizes: Counter[int] = Counter()
    known: dict[str, int] = {}
    row = None
    for word in words:
        if word == "\n":
            if row is not None and (interleaved or sizes[row] >= width):
                row = None
        elif row is not None and (interleaved or sizes[row] < width):
            rows[row].append(word if word.isalpha() else _ALTERNATIVES.sub("?", word))
            sizes[row] += len(rows[row][-1])
            check_growing_row(names[row], rows[row])
        else:
            key = _unquote(word).replace("_", " ")
            row = known.setdefault(key, len(rows)) if interleaved else len(rows)
            if row == len(rows):
                names.append(_unquote(word).strip())
                rows.append([])
                limits.check_rows(len(rows))
    return names, ["".join(pieces) for pieces in rows]


def _chosen_matrix(text: str, start: int, part: Part) -> tuple[dict[str, str], Iterator[str]]:
    """Its options and its words. Each block keeps only the count of taxa from those above it."""
    options: dict[str, str] = {}
    matrices: list[tuple[dict[str, str], Iterator[str]]] = []
    for words in _commands(text, text.index("#", start) + len("#NEXUS")):
        command = next(words, "").lower()
        if command in ("dimensions", "format"):
            options |= _options(list(islice(words, _MOST_OPTIONS)))
            limits.check_rows(_number(options, "ntax") or 0)
        elif command == "matrix" and _number(options, "nchar"):
            matrices.append((options, words))
            options = {key: value for key, value in options.items() if key == "ntax"}
    if not matrices:
        raise InputError(
            "A NEXUS file needs a MATRIX that follows DIMENSIONS NCHAR and ends with a semicolon."
        )
    offered = {
        str(k): f"{each.get('datatype', '')} {each['nchar']} columns".strip()
        for k, (each, _) in enumerate(matrices, 1)
    }
    return matrices[int(choose(part, "alignment", offered)) - 1]


def parse_nexus(text: str, start: int, part: Part) -> Records:
    options, words = _chosen_matrix(text, start, part)
    if "transpose" in options or "nolabels" in options:
        raise InputError("This NEXUS matrix is transposed or unlabelled. Save it as FASTA.")
    width = int(options["nchar"])
    names, rows = _matrix(words, width, options.get("interleave", "no").lower() != "no")
    symbols = {options.get("missing", "?")[:1]: "?", options.get("gap", "-")[:1]: "-"}
    plain = {ord(old): new for old, new in symbols.items() if old and old not in "XxNn"}
    same = options.get("matchchar", "" if "." in symbols else ".")
    for k, name in enumerate(names):
        row = rows[k].translate(plain)
        if k and same:
            row = with_matches(row, rows[0], same)
        if (odd := ROW.sub("", row)) or len(row) != width:
            found = f"{odd[0]!r}, which is not an amino acid" if odd else f"{len(row):,} columns"
            raise InputError(
                f"NEXUS row {shorten(name)} has {found}. Each row needs {width:,} letters or gaps."
            )
        rows[k] = row
    if _number(options, "ntax") not in (None, len(rows)):
        raise InputError(
            f"This NEXUS file declares {shorten(options['ntax'])} rows, but has {len(rows):,}."
        )
    protein = options.get("datatype", "").lower() == "protein"
    return Records("NEXUS", names, rows, title_notices(text, start), protein)
