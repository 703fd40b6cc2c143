import io

import pytest
from openpyxl import Workbook

from pha_core.errors import InputError
from pha_core.formats.measurements import parse_measurements
from pha_core.formats.variant_names import name_of, parse_variant, split_list
from pha_core.types.sequences import AMINO_ACIDS

WANTED = {"G12V": 0.25, "G13D": -1.5, "Q61L": 2.0}
MATRIX = "\n".join(
    [f"position,wt,{','.join(AMINO_ACIDS)}"]
    + [
        f"{name[1:-1]},{name[0]}," + ",".join(str(value) * (a == name[-1]) for a in AMINO_ACIDS)
        for name, value in WANTED.items()
    ]
)


def read(data):
    table = parse_measurements(data)
    return dict(zip(map(name_of, table.variants), table.values[:, 0].tolist(), strict=True))


@pytest.mark.parametrize(
    "text, name",
    [
        *((each, "G12V") for each in ("g12v", " p.G12V", "p.(Gly12Val)", "GLY12VAL", "G12>V")),
        *((each, "G12V") for each in ("NP_004976.2:p.Gly12Val", "KRAS p.G12V", "Ｇ１２Ｖ")),
        *((each, "G12V:Q61L") for each in ("G12V/Q61L", "G12V + Q61L", "p.[Gly12Val;Gln61Leu]")),
        ("G184AV", "G184A>V"),
        ("M-1A", "M-1A"),
        ("p.Gly12=", "G12G"),
        ("_wt", "WT"),
    ],
)
def test_variants_as_people_write_them(text, name):
    assert name_of(parse_variant(text)) == name


@pytest.mark.parametrize("text", ["G12*", "p.Gly12Ter", "G12X", "G12del", "G12fs", "G12_G13insA"])
def test_other_kinds_of_variant_are_not_taken_for_substitutions(text):
    with pytest.raises(InputError, match="has no score"):
        parse_variant(text)


@pytest.mark.parametrize("text", ["", "G12", "12V", "G12B", "c.35G>T", "G12V:", "variant"])
def test_other_text_is_no_variant(text):
    with pytest.raises(InputError, match="not a variant"):
        parse_variant(text)


@pytest.mark.parametrize(
    "text",
    [
        "G12V 0.25\nG13D -1.5\nQ61L 2",
        "My scan, May\n\nmutant;n reads;Fitness\nG12V;10;0,25\nG13D;20;−1,5\nQ61L;30;2\nTotal;60;",
        '"","variant","y"\n"1","G12V",.25\n"2","G13D",-1.5\n"3","Q61L",2e0\n',
        '"variant"\t"y"\n"1"\t"G12V"\t0.25\n"2"\t"G13D"\t-1.5\n"3"\t"Q61L"\t2\n',
        "accession,hgvs_nt,hgvs_pro,sd,score\nu#1,c.35G>T,p.Gly12Val,1,0.25\n"
        "u#2,NA,p.Gly13Asp,1,-1.5\nu#3,NA,p.Gln61Leu,1,2\nu#4,NA,p.Gln61Ter,1,0",
        "wt_aa\tposition\tmut_aa\tddG\nG\t12\tV\t0.25\nGly\t13\tAsp\t-1.5\nQ\t61\tL\t2",
        "variant,37\nG12V,0.25\nG13D,-1.5\nQ61L,2",
        "variant,y\nG12V,０.２５\nG13D,(1.5)\nQ61L,2",
        MATRIX,
    ],
)
def test_tables_as_people_save_them(text):
    assert read(text) == read(text.replace("\n", "\r\n").encode("utf-16")) == WANTED


def test_the_sheet_with_the_variants_is_read():
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Notes", 1])
    sheet = book.create_sheet("scan")
    for row in [("variant", "fitness"), *WANTED.items()]:
        sheet.append(row)
    book.save(file)
    assert read(file.getvalue()) == WANTED


@pytest.mark.parametrize(
    "text, words",
    [
        ("id,label\na,b", "needs a column of variants"),
        ("variant,fitness\nG12V,0,25\nG13D,1,5", "more cells than the heading"),
        ("variant\tfitness\nG12V\t1,250\nG13D\t2", "decimals or thousands"),
        ("variant;fitness\nG12V;0,25\nG13D;1.5", "several ways"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(text, words):
    with pytest.raises(InputError, match=words):
        parse_measurements(text)


def test_wide_tables_and_long_runs_of_one_sign_are_read_in_one_pass():
    """Each of these would outlast the tests' timeout if its cost grew with its size squared."""
    names = [f"A{k}V" for k in range(1, 100_000)]
    with pytest.raises(InputError, match="needs a column of variants"):
        parse_measurements(f"{','.join(names)}\n{','.join('1' * len(names))}\n")
    assert len(parse_variant(":".join(names))) == len(names)
    assert split_list("G12V" + " " * 10**6 + "[" * 10**6) == ["G12V", "[" * 10**6]


def test_a_position_may_have_an_insertion_code():
    assert read("position,wt,mutant,score\n184,Y,V,1\n184A,G,V,2\n") == {"Y184V": 1, "G184A>V": 2}
