import pytest

from pha_core.errors import InputError
from pha_core.formats import make_sequences
from pha_core.formats.ids import match_names
from pha_core.formats.labels import parse_labels
from pha_core.formats.tables import format_table

SEQUENCES = make_sequences(dict.fromkeys(["db|K1 first", "db|K2", "K3", "K4"], "MKV"))
TABLE = 'id,group,host\ndb|K9,blue,x\ndb|K1,"red, dark",Müller\nK2,red,y\nK3,blue,\n'


@pytest.mark.parametrize(
    "data",
    [
        TABLE,
        TABLE.replace(",", ";").replace("; ", ", "),
        TABLE.replace(",", "\t").replace("\t ", ", ").replace("\n", "\r\n").encode("utf-16"),
        TABLE.encode("cp1252"),
        "Samples, spring term\n\n,,\n" + TABLE.replace("\n", "\n,,\n"),
        "sep=,\n" + TABLE,
        "".join(f",{line},\n" for line in TABLE.splitlines()),
        TABLE.replace("id,", ",", 1),
        TABLE + "id,group,host\n",
        'group,id,host\nblue,db|K9,x\n"red, dark",db|K1,Müller\nred,K2,y\nblue, K3 ,\n',
    ],
)
def test_a_table_saved_in_any_way_joins_the_same(data):
    table = parse_labels(data, SEQUENCES)
    labels = table.join(SEQUENCES)
    assert table.columns == ("group", "host")
    assert labels.values == ("red, dark", "red", "blue", None)
    assert (labels.unmatched, labels.unlabelled) == (("db|K9",), ("K4",))
    assert labels.notices == ("No sequence has the id db|K9.", "No label for K4.")
    assert table.join(SEQUENCES, "host").values == ("Müller", "y", None, None)


@pytest.mark.parametrize(
    "text", ["K3,red\nK4,blue\n", "K3 red\nK4  blue", "Title\nK3\tred\nK4\tblue"]
)
def test_without_a_heading_no_row_is_lost(text):
    assert parse_labels(text, SEQUENCES).join(SEQUENCES).values == (None, None, "red", "blue")


def test_a_name_that_fits_several_sequences_fits_none():
    sequences = make_sequences(dict.fromkeys(["sp|P1|A x", "sp|P2|A", "dup a", "dup b"], "MKV"))
    names = ["P2", "A", "sp", ">sp|P1|A other words", "dup b", "dup_2", "dup c", "p2"]
    assert match_names(names, sequences) == [1, None, None, 0, 3, 3, None, None]


def test_our_own_tables_read_back_as_labels():
    sequences = make_sequences({"=1+1": "MKV", 'a"b': "MKV"})
    text = format_table(["id", "cluster"], zip(sequences.ids, [0, -1], strict=True))
    assert parse_labels(text, sequences).join(sequences).values == ("0", "-1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "column of sequence ids"),
        ("id,group\nX1,red\n", r"such as db\|K1"),
        ("id,group\nK3,red\nK3,blue\n", "K3 has two different rows"),
        ("id,group\nK3,red, dark\nK4,blue\n", "K3 has more cells"),
        ('id,group\nK3,"red\nK4,blue\n', "quote that is not closed"),
    ],
)
def test_an_ambiguous_table_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_labels(text, SEQUENCES)


@pytest.mark.parametrize(
    ("text", "column", "unmatched"),
    [
        ('"","id","group"\n"1","K1","a"\n"2","K2","b"\n', "group", ()),
        ("Table 1, labels\nGene,Family\nK1,a\nK2,b\n", "Family", ()),
        ("Gene name,Family\nK9,c\nK1,a\nK2,b\n", "Family", ("K9",)),
        ("K9,c\nK1,a\nK2,b\n", "label", ("K9",)),
        ("orphan,b\nK1,a\nK2,b\n", "label", ("orphan",)),
    ],
)
def test_row_numbers_titles_and_stray_ids_are_told_from_labels(text, column, unmatched):
    sequences = make_sequences({"K1": "MKV", "K2": "MKL"})
    table = parse_labels(text, sequences)
    joined = table.join(sequences)
    assert (table.columns[0], joined.values, joined.unmatched) == (column, ("a", "b"), unmatched)


@pytest.mark.parametrize(
    "text",
    [
        "id;mass\nK3;1.234,5\nK4;-0,25\n",
        "id\tmass\nK3\t1 234,5\nK4\t-0,25\n",
        'id,mass\nK3,"1234,5"\nK4,"-0,25"\n',
        'id,mass\nK3,"1,234.5"\nK4,−0.25\n',
    ],
)
def test_numbers_read_the_same_from_any_country(text):
    assert parse_labels(text, SEQUENCES).rows == (("1234.5",), ("-0.25",))


def test_a_comma_before_three_digits_is_settled_by_the_separator_or_refused():
    assert parse_labels("id;mass\nK3;1,234\n", SEQUENCES).rows == (("1.234",),)
    assert parse_labels('id,mass\nK3,"1,234"\n', SEQUENCES).rows == (("1234",),)
    with pytest.raises(InputError, match="1,234 could mark decimals or thousands"):
        parse_labels("id\tmass\nK3\t1,234\n", SEQUENCES)


def test_na_is_no_label_and_none_is_one_among_words():
    table = parse_labels("id,pI,region,drug\nK3,None,NA,None\nK4,7.5,EU,#N/A\n", SEQUENCES)
    assert table.rows == (("", "", "None"), ("7.5", "EU", ""))
