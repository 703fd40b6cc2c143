"""Sequences, alignments and distances as Python collections."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
import skbio
from Bio import AlignIO, SeqIO

from pha_core import (
    DistanceMatrix,
    InputError,
    PhaError,
    format_alignment,
    format_sequences,
    make_sequences,
    parse_alignment,
)
from pha_core.tasks import digest

TEXT = ">sp|P1|ONE first\nMKVLA\n>sp|P2|TWO\nMK-LA\n>7 a number\nMRVL-\n"
IDS = ("sp|P1|ONE", "sp|P2|TWO", "7")
ALIGNMENT = parse_alignment(TEXT)
SEQUENCES = ALIGNMENT.sequences
DISTANCES = DistanceMatrix(IDS, np.array([[0, 1, 4], [1, 0, 2], [4, 2, 0]]))
every_type = pytest.mark.parametrize("held", [SEQUENCES, ALIGNMENT, DISTANCES], ids=repr)


@pytest.mark.parametrize("held", [SEQUENCES, ALIGNMENT], ids=repr)
def test_records_come_by_iteration_id_and_position(held):
    assert [(each.id, each.residues) for each in held] == list(
        zip(IDS, ["MKVLA", "MKLA", "MRVL"], strict=True)
    )
    assert held["7"] == held[2] == held[-1] == held[np.int64(2)] == next(reversed(held))
    assert held["P1"].header == held["ONE"].header == "sp|P1|ONE first"
    assert ["7" in held, held[0] in held, "sp" in held, 0 in held] == [True, True, False, False]


@every_type
@pytest.mark.parametrize(
    ("key", "rows"),
    [
        (slice(2), [0, 1]),
        (slice(None, None, -2), [2, 0]),
        (["7", 0], [2, 0]),
        ({"7", "TWO"}, [1, 2]),
        (np.array([2, 1]), [2, 1]),
        (np.array([True, False, True]), [0, 2]),
        (pd.Index(["7"]), [2]),
        (pd.Series([True, True, False], IDS[::-1]), [1, 2]),
        ([SEQUENCES[1]], [1]),
    ],
)
def test_several_keys_give_the_same_type(held, key, rows):
    assert type(held[key]) is type(held)
    assert held[key].ids == tuple(IDS[row] for row in rows)


@every_type
def test_a_wrong_key_raises_what_python_expects_and_says_why(held):
    with pytest.raises(KeyError, match=r"^No sequence is called sp\|P1\|ONF. Did you") as raised:
        held["sp|P1|ONF"]
    assert isinstance(raised.value, PhaError)
    with pytest.raises(KeyError, match="could mean"):
        held["sp"]
    with pytest.raises(IndexError):
        held[3]
    with pytest.raises(TypeError):
        held[1.0]
    with pytest.raises(InputError, match="mask needs 3"):
        held[[True, False]]
    with pytest.raises(InputError, match="no sequences"):
        held[5:]


@every_type
def test_looking_up_changes_neither_the_digest_nor_a_copy(held):
    fresh = held[:]
    assert "P2" in held
    assert digest(held) == digest(fresh) == digest(pickle.loads(pickle.dumps(held)))
    assert digest([held]) != digest([list(held)])


def test_choosing_columns_loses_no_residue():
    part = ALIGNMENT[["7", "TWO"], 1:3]
    assert part.to_frame().to_numpy().tolist() == [["R", "V"], ["K", "-"]]
    assert [each.row.replace("-", "") for each in part] == ["MRVL", "MKLA"]
    assert ALIGNMENT[:, -1].to_frame()[1].tolist() == ["A", "A", "-"]


def test_numpy_and_pandas_see_records_and_numbers():
    assert np.array(SEQUENCES).shape == np.array(ALIGNMENT).shape == (3,)
    assert pd.DataFrame(list(SEQUENCES))["id"].tolist() == list(IDS)
    assert make_sequences(SEQUENCES.to_frame()["residues"]).ids == IDS
    assert np.array_equal(np.asarray(DISTANCES), DISTANCES.values)
    assert not np.asarray(DISTANCES).flags.writeable and np.array(DISTANCES).flags.writeable


def test_distances_index_as_scikit_bio_does():
    theirs = skbio.DistanceMatrix(DISTANCES.values, IDS)
    assert DISTANCES["7", IDS[0]] == theirs["7", IDS[0]] == DISTANCES[2, 0]
    assert np.array_equal(DISTANCES["7"], theirs["7"])
    frame = DISTANCES.to_frame()
    pd.testing.assert_frame_equal(frame, theirs.to_data_frame(), check_names=False)
    frame.iloc[0, 1] = 99
    assert DISTANCES[0, 1] == 1


def test_biopython_writes_what_we_do():
    sequences, alignment = io.StringIO(), io.StringIO()
    SeqIO.write(SEQUENCES.to_biopython(), sequences, "fasta")
    AlignIO.write(ALIGNMENT.to_biopython(), alignment, "fasta")
    assert sequences.getvalue() == format_sequences(SEQUENCES)
    assert alignment.getvalue() == format_alignment(ALIGNMENT, "afa") == TEXT
    assert "protein" in format(ALIGNMENT.to_biopython(), "nexus")
