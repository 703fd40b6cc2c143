import pytest

from pha_core.errors import InputError
from pha_core.formats import parse_sequences
from pha_core.formats.choices import HeaderlessError

LONG = "MKVLAAGHHTEEWCPQRSTVYFDNIKLMAG" * 5
A, B, C = LONG[:31], LONG[3:40], LONG[5:28]


def wrapped(text, width=60):
    return "\n".join(text[start : start + width] for start in range(0, len(text), width))


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n{C}",
        f"{A}\n\n{B}\n\n{C}\n",
        f"My three proteins\n{A}\n{B}\n{C}",
        f"sequence\n{A}\n{B}\n{C}",
        f"1. {A}\n2. {B}\n3. {C}",
        f"{A}\n{B}\n{C}".lower(),
    ],
)
def test_one_sequence_on_each_line_and_it_says_so(text):
    sequences = parse_sequences(text)
    assert (sequences.ids, sequences.residues) == (("seq1", "seq2", "seq3"), (A, B, C))
    assert any("3 sequences, one to a line" in notice for notice in sequences.notices)


@pytest.mark.parametrize("text", [wrapped(LONG), wrapped(LONG, 80), wrapped(LONG, 25)])
def test_lines_that_could_be_one_wrapped_sequence_are_asked_about(text):
    with pytest.raises(HeaderlessError) as asked:
        parse_sequences(text)
    assert (asked.value.line_count, asked.value.wrapped_count) == (len(text.split()), 1)
    assert parse_sequences(text, headerless="wrapped").residues == (LONG,)
    assert parse_sequences(text, headerless="lines").residues == tuple(text.split())


def test_blank_lines_separate_wrapped_sequences():
    text = f"{wrapped(LONG)}\n\n{wrapped(LONG[7:])}"
    with pytest.raises(HeaderlessError, match="2 sequences wrapped"):
        parse_sequences(text)
    assert parse_sequences(text, headerless="wrapped").residues == (LONG, LONG[7:])


def test_running_positions_settle_the_question():
    text = "\n".join(f"{1 + 60 * k:9} {line}" for k, line in enumerate(wrapped(LONG).split()))
    assert parse_sequences(text).residues == (LONG,)


@pytest.mark.parametrize("separator", ["\t", ",", "; ", "  "])
def test_a_name_beside_a_sequence_is_not_read_as_residues(separator):
    sequences = parse_sequences(f"human{separator}{A}\nHBA{separator}{B}\n")
    assert (sequences.ids, sequences.residues) == (("human", "HBA"), (A, B))


@pytest.mark.parametrize(
    "text",
    [
        "hello",
        "Hello",
        "this is not a protein sequence",
        "THE QUICK BROWN FOX",
        "Dear Ann,\nsee you at the seminar\nthanks",
        f"Human\n{A}\nMouse\n{B}",
        f"seq1\n{A}\nseq2\n{B}",
        f"one\thuman\t{A}\ntwo\tmouse\t{B}",
        "12345 678",
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(InputError):
        parse_sequences(text)
