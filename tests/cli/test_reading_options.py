from pathlib import Path

import pytest
import typer

from pha_core.cli.main import cli
from tests.formats.samples import ONE, TWO, coding

SMALL = ("--model", "8M")


def test_every_command_that_reads_sequences_takes_the_same_options():
    for name, command in typer.main.get_command(cli).commands.items():
        options = {each.name for each in command.params}
        assert ({"headerless", "protein", "part"} <= options) == bool(
            {"source", "folder", "queries"} & options
        ), name


@pytest.mark.parametrize(
    ("text", "option", "row"),
    [
        (f">a\n{coding(ONE[:9])}A\n", ["--protein"], coding(ONE[:9]) + "A"),
        (f"1 46\na {ONE}\n1 48\nb {TWO}\n", ["--part", "2"], TWO),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(pha, text, option, row):
    refused = pha("align", "-", *SMALL, stdin=text)
    assert refused.code == 1 and option[0] in refused.err
    assert pha("align", "-", *SMALL, *option, stdin=text).out.split()[1] == row


def test_the_reference_leads_an_a3m_and_notices_come_once(pha, recwarn):
    text = f">a\n{coding(ONE)}\n>b\n{TWO}\n"
    done = pha("align", "-", *SMALL, "--format", "a3m", "--reference", "b", stdin=text)
    assert done.out.split()[:3] == [">b", TWO, ">a"]
    assert done.err.count("Translated") == 1 and not recwarn


def test_an_a3m_is_led_as_in_the_app_and_a_profile_is_named_after_its_input(pha):
    Path("kin.1.fa").write_text(f">piece\n{ONE[: len(ONE) // 3]}\n>a\n{ONE}\n>b\n{TWO}\n")
    assert pha("align", "kin.1.fa", *SMALL, "--format", "a3m").out.split()[:2] == [">a", ONE]
    assert pha("align", "kin.1.fa", *SMALL, "-o", "out.hmm").code == 0
    assert Path("out.hmm").read_text().splitlines()[1] == "NAME  kin"
    assert pha("align", "kin.1.fa", *SMALL, "--format", "hmm").out == Path("out.hmm").read_text()


def test_a_batch_of_proteins_that_look_like_dna_is_finished_once(pha):
    Path("in").mkdir()
    Path("in/one.fa").write_text(f">a\n{coding(ONE[:9])}U\n>b\n{coding(TWO[:9])}\n")
    arguments = "batch", "in", "-o", "out", "--protein", "--format", "phy", *SMALL
    assert "1 aligned" in pha(*arguments).err
    assert "1 skipped" in pha(*arguments).err
