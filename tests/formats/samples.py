"""Two short proteins as each source of sequences writes them."""

import io

from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from openpyxl import Workbook

ONE = "MAHMTQIPLSSVKRPLQVRGIVFLGICTQKGTVYGNASWVRDQARH"
TWO = "MKHVTQIPKSSVRRPLQFRGICFLGTCQKGTVYGKASWVHDQARHAEE"
_CODONS = "GCT TGT GAT GAA TTT GGT CAT ATT AAA CTG ATG AAT CCG CAG CGT TCT ACC GTT TGG TAT ---"
_CODON = dict(zip("ACDEFGHIKLMNPQRSTVWY-", _CODONS.split(), strict=True))


def coding(protein):
    return "".join(_CODON[letter] for letter in protein)


def uniprot(accession, name, residues):
    blocks = " ".join(residues[k : k + 10] for k in range(0, len(residues), 10))
    return (
        f"ID   {name}               Reviewed;          {len(residues)} AA.\nAC   {accession};\n"
        "DT   01-JAN-2000, integrated into UniProtKB/Swiss-Prot.\n"
        "DE   RecName: Full=Toy protein;\nOS   Fictus alba.\n"
        f"SQ   SEQUENCE   {len(residues)} AA;  5000 MW;  0000000000000000 CRC64;\n"
        f"     {blocks}\n//\n"
    )


def genbank(kind, features=(), **rows):
    records = [
        SeqRecord(Seq(row), name, name, "toy", None, list(features), {"molecule_type": kind})
        for name, row in rows.items()
    ]
    text = io.StringIO()
    SeqIO.write(records, text, "genbank")
    return text.getvalue()


def xlsx(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
