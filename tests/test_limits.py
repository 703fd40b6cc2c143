import gzip

import pytest

from pha_core import limits
from pha_core.errors import LimitError
from pha_core.formats import make_sequences, parse_alignment, parse_sequences


def test_a_sequence_may_be_as_long_as_the_limit_and_no_longer():
    assert parse_sequences(">a\n" + "M" * 40_000).lengths[0] == 40_000
    for text in (">a\n" + "M" * 40_001, ">a\n" + "MKVLAAGHHT \n" * 50_000, "M" * 500_000):
        with pytest.raises(LimitError, match="limit is 40,000"):
            parse_sequences(text)


def test_a_row_of_endless_lines_is_refused():
    for start in (">a\nMK\n", "1 99999999\na M\n"):
        with pytest.raises(LimitError, match="lines"):
            parse_sequences(start + "1\n" * 300_000)


@pytest.mark.parametrize(
    "text",
    [">a\nM\n" * 200_001, "MKV\n" * 200_010, "200001 1\na M\n", "#NEXUS\ndimensions ntax=200001;"],
    ids=["fasta", "bare", "phylip", "nexus"],
)
def test_too_many_rows(text):
    with pytest.raises(LimitError, match="200,000"):
        parse_alignment(text)


def test_the_size_limit_applies_after_decompression():
    with pytest.raises(LimitError, match="200 MB"):
        parse_sequences(gzip.compress(b"A" * 10**7, 1) * 1000)


@pytest.mark.parametrize(("job", "most"), [("alignment", 20_000), ("distances", 5_000)])
def test_jobs_are_refused_just_past_their_limit(job, most):
    sequences = make_sequences(["MKV"] * (most + 1))
    assert limits.check_job(sequences.select(range(most)), "8M", job).seconds > 0
    with pytest.raises(LimitError, match=f"{most + 1:,} sequences.*{most:,}"):
        limits.check_job(sequences, "8M", job)


def test_work_that_cannot_fit_in_memory_is_refused():
    with pytest.raises(LimitError, match=r"The tree needs about 1,000,000\.0 GB"):
        limits.check_memory(1e15, "The tree")


def test_estimates_grow_with_the_input_and_the_model():
    many = make_sequences(["MKVLA" * 40 + "W" * k for k in range(200)])
    few = many.select(range(10))
    costs = [limits.estimate(*each) for each in ((few, "8M"), (many, "8M"), (many, "650M"))]
    assert costs[0].seconds < costs[1].seconds < costs[2].seconds
    assert costs[0].memory < costs[1].memory < costs[2].memory
    assert str(limits.Estimate(130, 1.24e9)) == "about 2 minutes and 1.2 GB of memory"
