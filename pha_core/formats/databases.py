"""Database entries and structures as a source of sequences, read by Biopython."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterable
from typing import Any

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.choices import ALL, Part, choose
from pha_core.formats.records import Records, full_header, residues_of_text
from pha_core.formats.structures import parse_structure
from pha_core.wording import counted, listing, naming, shorten

_NAMES = {"swiss": "UniProt", "genbank": "GenBank", "embl": "EMBL"}
_STRUCTURE_ID = re.compile(r"^(?:data_|HEADER.{56})(\w{4})\b", re.MULTILINE)


def header_of(record: Any) -> str:
    """Of a Biopython record, as its FASTA would have it."""
    name, description = (
        "" if each is None or each.startswith("<unknown") else each
        for each in (record.id, record.description)
    )
    return full_header(name, description)


def parse_entries(format: str, text: str, start: int) -> Records:
    """A protein entry gives its sequence, and a nucleotide entry the proteins that it lists."""
    name = _NAMES[format]
    records, coding = Records(name, [], [], protein=True), []
    for entry in read_entries(format, text[start:]):
        genes = [each.qualifiers for each in entry.features if "translation" in each.qualifiers]
        is_protein = entry.annotations.get("molecule_type") == "protein"
        if genes and not is_protein:
            coding.append(entry.id)
            for gene in genes:
                gene_id = gene.get("protein_id") or gene.get("locus_tag") or [entry.id]
                records.headers.append(full_header(gene_id[0], " ".join(gene.get("product", ()))))
                records.rows.append(residues_of_text(gene["translation"][0], gene_id[0]))
        else:
            records.protein &= is_protein
            records.headers.append(
                _uniprot_header(entry) if format == "swiss" else header_of(entry)
            )
            residues = str(entry.seq) if entry.seq.defined else ""
            records.rows.append(residues_of_text(residues, entry.id))
        limits.check_rows(len(records.rows))
    if coding:
        records.notices.append(naming("Read the translations of the coding regions of ", coding))
    return records


def read_entries(format: str, text: str) -> list[Any]:
    """Biopython's records. The text begins with an entry."""
    name, entries = _NAMES[format], textwrap.dedent(text)
    if not entries.rstrip().endswith("//"):
        raise InputError(f"This {name} file does not end with //. It may be cut short.")
    return _biopython(format, re.sub(r"\n\s*\n", "\n", entries), name)


def _uniprot_header(entry: Any) -> str:
    protein = re.search(r"Full=([^;{]+)", entry.description)
    return f"{entry.id} {entry.name} {protein[1] if protein else entry.description}".strip()


def _biopython(format: str, text: str, name: str) -> list[Any]:
    from Bio import BiopythonParserWarning, SeqIO

    # They concern fields that are not read here.
    warnings.filterwarnings("ignore", category=BiopythonParserWarning)
    try:
        return list(SeqIO.parse(io.StringIO(text), format))
    except (ValueError, LookupError, AssertionError, AttributeError, TypeError) as error:
        raise InputError(
            f"This {name} file is damaged ({shorten(str(error), 100)}). Fetch it again, or give "
            "the sequences as FASTA."
        ) from error


def parse_chains(text: str, part: Part) -> Records:
    """Each chain's whole sequence where the file declares it, and else its resolved residues."""
    structure, declared = parse_structure(text), dict(_declared_sequences(text))
    rows = {each.name: declared.get(each.id) or each.sequence for each in structure.chains}
    notices = []
    if part is None and len(rows) > len(set(rows.values())) == 1:
        part = next(iter(rows))
        notices.append(f"Chains {listing(rows)} have one sequence, which is read once.")
    offered = {name: f"{counted(len(row), 'residue')}, {row[:8]}…" for name, row in rows.items()}
    chosen = choose(part, "chain", offered, "as separate sequences")
    chains = [each for each in structure.chains if chosen in (ALL, each.name)]
    if resolved := [each.name for each in chains if each.id not in declared]:
        notices.append(
            f"The structure declares no sequence for chain {listing(resolved)}, so only the "
            "residues with atoms are read."
        )
    entry = found[1] if (found := _STRUCTURE_ID.search(text, 0, 1000)) else "chain"
    headers = [f"{entry}_{each.id}".rstrip("_") for each in chains]
    kept = [residues_of_text(rows[each.name], each.name) for each in chains]
    return Records("structure", headers, kept, notices, protein=True)


def _declared_sequences(text: str) -> Iterable[tuple[str, str]]:
    if "_atom_site." in text:
        from Bio.PDB.MMCIF2Dict import MMCIF2Dict

        fields = MMCIF2Dict(io.StringIO(text[max(text.find("data_"), 0) :]))
        chains = fields.get("_entity_poly.pdbx_strand_id", ())
        sequences = fields.get("_entity_poly.pdbx_seq_one_letter_code_can", ())
        return [
            (chain.strip(), "".join(sequence.split()))
            for names, sequence in zip(chains, sequences, strict=False)
            for chain in names.split(",")
            if sequence not in "?."
        ]
    lines = "".join(re.findall(r"^SEQRES.*\n", text, re.MULTILINE))
    found = _biopython("pdb-seqres", lines, "PDB") if lines else ()
    return [(each.annotations["chain"].strip(), str(each.seq)) for each in found]
