"""The app, the commands and Python agree on the defaults that depend on the input."""

import shlex

import pytest

from pha_core import (
    Analysis,
    clean_up,
    find_homologs,
    make_sequences,
    open_example,
    predict_contacts,
    read_alignment,
)
from pha_core.cli.main import main
from pha_core.formats import format_alignment, format_sequences, parse_alignment
from pha_core.workspace import Workspace
from pha_core.workspace.commands import input_name, repeating_commands

WHOLE = open_example("cytochromes").sequences.residues[:4]


def pha(*words):
    with pytest.raises(SystemExit) as exit:
        main(list(words))
    assert not exit.value.code


def test_a_leading_fragment_is_the_reference_nowhere(tmp_path, capsys):
    sequences = make_sequences({"piece": WHOLE[0][:30]} | dict(zip("abcd", WHOLE, strict=True)))
    (tmp_path / "in.fa").write_text(format_sequences(sequences))
    pha("contacts", str(tmp_path / "in.fa"), "--align", "--method=mi", "--model=8M")
    assert "The reference is a." in capsys.readouterr().err
    assert Workspace.of(sequences, "in").reference_id == "a"
    run = Analysis(sequences, model="8M")
    assert predict_contacts(run, "mi").target.reference_id == "a"
    assert predict_contacts(Analysis(run.alignment), "mi").target.reference_id == "piece"


@pytest.mark.parametrize("kept", [True, False])
def test_the_offered_commands_repeat_the_workspace(kept, tmp_path, monkeypatch):
    # Shifted rows, so that identity in this alignment is not identity by edits.
    rows = [("-" * 3 * k + each[:60]).ljust(69, "-") for k, each in enumerate(WHOLE)]
    source = parse_alignment("".join(f">s{k}\n{row}\n" for k, row in enumerate(rows)))
    workspace = Workspace.of(source if kept else source.sequences, "-my file.fa")
    workspace = workspace.with_settings(model="8M", keep_end_tokens=True, epsilon=0.5)
    monkeypatch.chdir(tmp_path)
    text = format_alignment(source, "afa") if kept else format_sequences(source.sequences)
    (tmp_path / input_name(workspace)).write_text(text)
    for command in repeating_commands(workspace):
        pha(*shlex.split(command)[1:])
    run = workspace.analysis()
    lines = (tmp_path / "clusters.tsv").read_text().splitlines()[1:]
    assert [int(line.split()[1]) for line in lines] == run.clusters.labels.tolist()
    assert run.clusters.count == (4 if kept else 1)
    assert kept or (tmp_path / "aligned.afa").read_text() == format_alignment(run.alignment, "afa")


def test_python_keeps_the_columns_of_a_file_as_the_app_and_the_commands_do(tmp_path):
    globins = open_example("globins").sequences[:3]
    rows = ["-" * 90 * (k == 2) + each[:140] for k, each in enumerate(globins.residues)]
    path = tmp_path / "shifted.afa"  # as PHA would never align them
    path.write_text("".join(f">s{k}\n{row:-<230}\n" for k, row in enumerate(rows)))
    given = path, read_alignment(path)
    by_path, kept = (find_homologs(k, globins, profile=True, model="8M") for k in given)
    assert by_path.to_table() == kept.to_table()
    by_path, kept = (clean_up(k, outsiders=False, max_identity=None, model="8M") for k in given)
    assert by_path.ids == kept.ids == {"s2"}
