"""Features of proteins as files list them: GFF3, UniProt text, Jalview's format, or a table."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from pha_core.errors import InputError
from pha_core.formats.databases import read_entries
from pha_core.formats.ids import first_word
from pha_core.formats.sheets import (
    MOST_TITLES,
    NO_NUMBER,
    Row,
    id_rank,
    lacks_first_cell,
    plain_values,
    rows_of,
)
from pha_core.formats.text import to_text
from pha_core.formats.workbook import is_workbook, sheets_of
from pha_core.types.numbering import ends_in
from pha_core.types.tracks import HELIX, LONGEST_LABEL, SECONDARY_STRUCTURE, STRAND, TURN
from pha_core.wording import counted, shorten

USUAL_KIND = "Features"
# UniProt's keys, by the names that its GFF and its web site give them.
_UNIPROT_KINDS = {
    "ACT_SITE": "Active site",
    "BINDING": "Binding site",
    "CA_BIND": "Calcium binding",
    "CARBOHYD": "Glycosylation",
    "COILED": "Coiled coil",
    "COMPBIAS": "Compositional bias",
    "CONFLICT": "Sequence conflict",
    "CROSSLNK": "Cross-link",
    "DISULFID": "Disulfide bond",
    "DNA_BIND": "DNA binding",
    "INIT_MET": "Initiator methionine",
    "INTRAMEM": "Intramembrane",
    "LIPID": "Lipidation",
    "METAL": "Metal binding",
    "MOD_RES": "Modified residue",
    "MUTAGEN": "Mutagenesis",
    "NON_CONS": "Non-adjacent residues",
    "NON_STD": "Non-standard residue",
    "NON_TER": "Non-terminal residue",
    "NP_BIND": "Nucleotide binding",
    "PROPEP": "Propeptide",
    "SIGNAL": "Signal peptide",
    "TOPO_DOM": "Topological domain",
    "TRANSIT": "Transit peptide",
    "TRANSMEM": "Transmembrane",
    "UNSURE": "Sequence uncertainty",
    "VAR_SEQ": "Alternative sequence",
    "VARIANT": "Natural variant",
    "ZN_FING": "Zinc finger",
}
_STATES = {"helix": HELIX, "alpha helix": HELIX, "strand": STRAND, "beta strand": STRAND}
_STATES |= {"turn": TURN}
_HEADINGS = {
    "start": "start|begin|from|first|pos|position|site|range|location"
    "|res|resi|resid|resnum|residue",
    "end": "end|stop|to|last",
    "kind": "type|kind|track|feature|category|class",
    "label": "label|description|desc|note|comment|text|annotation",
}
_FILLER = re.compile(r"\b(?:feature|residue|position|pos|res|aa|number|no|seq)s?\b|\([^()]*\)")
_GFF_ROW = re.compile(
    r"^[^#\t\n][^\t\n]*\t[^\t\n]*\t[^\t\n]+\t *\d+ *\t *\d+ *\t[^\t\n]*\t *[-+.?] *\t", re.M
)
_JALVIEW_ROW = re.compile(r"^[^\t\n]*\t[^\t\n]+\t-1\t\d+\t\d+\t[^\t\n]|\tID_NOT_SPECIFIED\t", re.M)


class Listed(NamedTuple):
    """Its ends are as written, such as `12`, `G12` or `184A`."""

    first: str
    last: str
    kind: str
    label: str


@dataclass
class Protein:
    """What a file says of one protein. It may have no `names`, `residues` or `length`.

    Its numbers are those of a database's whole sequence, those that its row's name gives, or
    those that PHA shows.
    """

    names: tuple[str, ...]
    counting: Literal["database", "name", "shown"]
    features: list[Listed] = field(default_factory=list)
    residues: str = ""
    length: int = 0

    def add(self, first: object, last: object, kind: str, label: str) -> None:
        kind, label = " ".join(kind.split()) or USUAL_KIND, " ".join(label.split())
        if state := _STATES.get(kind.lower().replace("_", " ")):
            kind, label = SECONDARY_STRUCTURE, state
        self.features.append(
            Listed(str(first), str(last), shorten(kind), shorten(label, LONGEST_LABEL))
        )


def parse_features(data: str | bytes, notices: list[str]) -> list[Protein]:
    """The format is recognised by its content."""
    texts = list(sheets_of(data).values()) if is_workbook(data) else [to_text(data, notices)]
    if entry := re.search(r"^ *ID   \S+ .*AA\.\s*$", texts[0], re.M):
        proteins = _uniprot(texts[0][entry.start() :], notices)
    elif re.match(r'\s*"?##gff-version', texts[0]) or _GFF_ROW.search(texts[0]):
        proteins = _gff(texts[0])
    elif _JALVIEW_ROW.search(texts[0]):
        proteins = _jalview(texts[0])
    else:
        tables = [table for text in texts if (table := _find_table(text))]
        if not tables:
            raise InputError(
                "This is not GFF3, a UniProt text entry, Jalview features or a table of features. "
                "A table needs a heading with position, or start and end, and may have id, type "
                "and label."
            )
        proteins = [protein for table in tables for protein in _table(*table, notices)]
    if not (proteins := [each for each in proteins if each.features]):
        raise InputError("The file lists no feature of a protein.")
    return proteins


def _uniprot(text: str, notices: list[str]) -> list[Protein]:
    proteins, unplaced = [], 0
    for entry in read_entries("swiss", text):
        names = (entry.name, *entry.annotations.get("accessions", ()))
        proteins.append(protein := Protein(names, "database", residues=str(entry.seq)))
        for each in entry.features:
            ends = each.location.start, each.location.end
            if each.location.ref or not all(isinstance(end, int) for end in ends):
                unplaced += 1
                continue
            kind = _UNIPROT_KINDS.get(each.type, each.type.capitalize())
            protein.add(int(ends[0]) + 1, int(ends[1]), kind, _label(each.qualifiers))
    if unplaced:
        notices.append(
            f"Left out {counted(unplaced, 'feature')} of other isoforms, or with an unknown end."
        )
    return proteins


def _label(details: dict[str, Any]) -> str:
    keys = ("ligand", "note", "description", "signature_desc", "name")
    text = next((str(details[key]) for key in keys if details.get(key)), "")
    return text.partition("{ECO:")[0].rstrip().removesuffix(".")


def _gff(text: str) -> list[Protein]:
    rows, *sequences = re.split(r"^ *>", text, flags=re.M)
    proteins: dict[str, Protein] = {}

    def protein(name: str) -> Protein:
        return proteins.setdefault(name := unquote(name), Protein((name,), "database"))

    for number, line in enumerate(map(str.strip, rows.split("\n")), 1):
        if region := re.match(r'"?##sequence-region\s+(\S+)\s+1\s+([0-9]{1,9})\b', line):
            protein(region[1]).length = int(region[2])
        if not line or line.lstrip('"').startswith("#"):
            continue
        cells = [k.strip() for k in line.split("\t")] if "\t" in line else line.split(None, 8)
        if len(cells) < 5 or not all(re.fullmatch("[0-9]{1,9}", each) for each in cells[3:5]):
            raise InputError(
                f"Line {number:,} of the GFF file ({shorten(line, 40)}) needs a name, a source, a "
                "type, a start and an end, separated by tabs."
            )
        if cells[2] in ("gene", "mRNA", "exon", "CDS"):
            raise InputError(
                f"Line {number:,} of the GFF file is of type {cells[2]}, so the file counts bases "
                "of DNA. Give features of the proteins, such as UniProt's or InterProScan's."
            )
        pairs = (each.partition("=") for each in "".join(cells[8:9]).strip('"').split(";"))
        details = {key.strip().lower(): unquote(value) for key, _, value in pairs}
        # InterProScan lists each whole protein, and gives all its matches one type.
        kind = cells[1] if cells[2] == "protein_match" and cells[1] != "." else cells[2]
        if kind != "polypeptide":
            protein(cells[0]).add(cells[3], cells[4], unquote(kind), _label(details))
    for record in sequences:
        header, _, residues = record.partition("\n")
        protein(first_word(header)).residues = re.sub("[^A-Z]", "", residues.upper())
    return list(proteins.values())


def _jalview(text: str) -> list[Protein]:
    """A row that is given by its place in the alignment is named `#` and that place, from 0."""
    proteins: dict[str, Protein] = {}
    for line in text.split("\n"):
        cells = [each.strip() for each in line.split("\t")]
        if len(cells) >= 6 and all(re.fullmatch("-?[0-9]{1,9}", each) for each in cells[2:5]):
            label, name, place, first, last, kind = cells[:6]
            name = f"#{place}" if name == "ID_NOT_SPECIFIED" else name
            protein = proteins.setdefault(name, Protein((name,), "name"))
            protein.add(first, last, kind, "" if label == kind else label)
    return list(proteins.values())


def _find_table(text: str) -> tuple[dict[str, list[int]], list[Row], str] | None:
    """The columns in each role, the rows from the heading on, and the delimiter."""
    found, fault = [], None
    for delimiter in "\t;, ":
        try:
            rows = rows_of(text, delimiter)
        except InputError as error:
            fault = fault or error
            continue
        for at, heading in enumerate(rows[:MOST_TITLES]):
            body = [row for row in rows[at + 1 :] if row != heading and row[0][:1] != "#"]
            if body and lacks_first_cell(heading, body):
                heading = ["", *heading]
            roles = _roles(heading)
            if "start" in roles and (delimiter != " " or {*map(len, body)} == {len(heading)}):
                found.append((roles, [heading, *body], delimiter))
    if fault and not found:
        raise fault
    return max(found, key=lambda each: len(each[0]), default=None)


def _roles(heading: Row) -> dict[str, list[int]]:
    roles: dict[str, list[int]] = {}
    for column, cell in enumerate(heading):
        whole = re.sub(r"[_.#\s]+", " ", cell.lower()).strip()
        for words in _FILLER.sub("", whole).strip(), first_word(whole) * (len(whole) < 20):
            if role := next(
                (k for k, v in _HEADINGS.items() if re.fullmatch(f"(?:{v})s?", words)), ""
            ):
                break
        if whole == "name":
            role = "name"
        elif whole in ("sequence", "protein", "seqid") or (whole and id_rank(cell) and not role):
            role = "id"
        if role:
            roles.setdefault(role, []).append(column)
    return roles


def _table(
    roles: dict[str, list[int]], rows: list[Row], delimiter: str, notices: list[str]
) -> list[Protein]:
    heading, *body = rows

    def cells(column: int) -> list[str]:
        texts = ("".join(row[column : column + 1]) for row in body)
        return ["" if NO_NUMBER.fullmatch(text) else text for text in texts]

    def words(*wanted: str) -> list[str]:
        columns = [column for role in wanted for column in roles.get(role, ())]
        return cells(columns[0]) if columns else [""] * len(body)

    def numbers(role: str) -> list[str]:
        """Of several columns, such as residue and position, the one that holds numbers."""
        numeric = [k for k in roles.get(role, ()) if any(map(ends_in, cells(k)))]
        if len(numeric) > 1 and cells(numeric[0]) != cells(numeric[1]):
            both = " and ".join(shorten(heading[k], 20) for k in numeric[:2])
            raise InputError(f"The columns {both} could each hold the {role}. Rename one.")
        if not (columns := numeric or roles.get(role)):
            return [""] * len(body)
        values = plain_values(heading[columns[0]], cells(columns[0]), delimiter)
        return list(map(_whole, values))

    # A column headed name is the protein's if another holds the labels, and else holds them.
    names = words("id", *["name"] * ("label" in roles))
    proteins: dict[str, Protein] = {}
    unplaced, parts = 0, (numbers("start"), numbers("end"), words("kind"), words("label", "name"))
    for row, name, start, end, kind, label in zip(body, names, *parts, strict=True):
        if not start and not end:
            unplaced += 1
            continue
        if not (stretches := ends_in(f"{start} to {end}" if end else start)):
            raise InputError(
                f"The row {shorten(' '.join(row).strip(), 50)} has no residue number where one "
                "belongs. Write whole numbers, such as 12, G12 or 10-17."
            )
        if not name and any(names):
            raise InputError(f"The row {shorten(' '.join(row).strip(), 50)} names no sequence.")
        protein = proteins.setdefault(name, Protein((name,) if name else (), "shown"))
        for first, last in stretches:
            protein.add(first, last, kind, label)
    notices += [f"Left out {counted(unplaced, 'row')} with no position."] * bool(unplaced)
    return list(proteins.values())


def _whole(cell: str) -> str:
    """12.0 and 1.2E+01 as 12."""
    is_float = re.fullmatch(r"[+-]?[0-9]{1,9}(?:\.[0-9]*)?(?:[eE]\+?0?[0-8])?", cell)
    return str(int(float(cell))) if is_float and float(cell).is_integer() else cell
