"""Every page on inputs that leave little to show. The protocol alone is quicker than Chromium."""

from contextlib import closing

import pytest

from benchmarks.visitor import Visitor
from pha_core.examples import open_example

PAGES = [
    "diagrams",
    "epsilon",
    "alignment",
    "projections",
    "tree",
    "logos",
    "contacts",
    "variants",
    "figure",
    "share",
]
RESULTS = ("bidi_component", "imgs", "download_button", "alert")
A, B = (residues[:50] for residues in open_example("globins").sequences.residues[:2])
UNRELATED = [open_example(name).sequences.residues[0][:50] for name in ("kinases", "fn3", "ras")]


def fasta(*rows):
    return "".join(f">s{number}\n{row}\n" for number, row in enumerate(rows))


@pytest.fixture
def visitor(server):
    with closing(Visitor(server, model="8M")) as visitor:
        yield visitor


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        pytest.param(fasta(A), "", id="one"),
        pytest.param(fasta(A, B), "", id="two"),
        pytest.param(fasta(A, A, A, A), "", id="identical"),
        pytest.param(fasta(A, *UNRELATED), "", id="unrelated"),
        pytest.param(fasta(A, "", B, "M"), "s1", id="an empty record and a single residue"),
    ],
)
def test_every_page_gives_a_result_or_a_reason(visitor, text, notice):
    assert notice in " ".join(visitor.paste(text).messages)
    for page in PAGES:
        view = visitor.open(page)
        assert not view.crashed, page
        assert page in view.title.lower()
        assert view.of_kind(*RESULTS), page
        assert not [each for each in view.of_kind("alert") if each.format == each.ERROR], page


def test_text_that_is_no_sequence_is_refused_and_every_page_offers_a_start(visitor):
    (message,) = visitor.paste("Dear colleague, please find the 12 files attached!").messages
    assert "line 1" in message.lower()
    for page in PAGES:
        view = visitor.open(page)
        assert not view.crashed, page
        assert any("sequences" in button.label for button in view.of_kind("button")), page


def test_refused_input_leaves_the_open_work_alone(visitor):
    visitor.paste(fasta(A, B))
    assert "40,000" in visitor.paste(fasta("ACDEFGHIKL" * 4001)).messages[0]
    assert b"2 sequences" in visitor.open("sequences").raw


def test_ambiguous_bare_lines_are_asked_about(visitor):
    lines = "\n".join([(A + B)[:60], (B + A)[20:80], A[:17]])
    assert "no headers" in visitor.paste(lines).messages[0]
    view = visitor.use({"1 sequence, wrapped over lines": None})
    assert [metric.body for metric in view.of_kind("metric")][:2] == ["1", "137"]


def test_dna_and_a_short_row_are_named_and_the_visitor_can_go_on(visitor):
    view = visitor.paste(fasta("ACGT" * 30, "GGCA" * 30))
    assert "DNA" in view.messages[0]
    assert "Align" in [button.label for button in view.of_kind("button")]
    view = visitor.paste(fasta("MKV-LAW", "MKVILAW", "MK-LW"))
    assert all(word in view.messages[0] for word in ("s2", "5", "7"))
    assert "Align" in [button.label for button in view.of_kind("button")]


def test_a_kept_alignment_needs_no_model_until_it_is_realigned(visitor):
    visitor.paste(fasta(*(f"{row[:20]}-{row[20:]}" for row in (A, B, *UNRELATED))))
    visitor.use({"Another ESM-2 hub name, or a folder": "missing"})
    for page in ("alignment", "logos", "tree", "projections", "epsilon"):
        view = visitor.open(page)
        assert view.of_kind(*RESULTS[:2]), page
        assert "missing" not in " ".join(view.messages), page
    visitor.open("sequences")
    visitor.use({"This input is already an alignment": "Realign it with PHA"})
    assert "Model missing is not" in visitor.open("alignment").messages[0]
