"""Runs the Python blocks and the `pha` commands of the README and every page under docs/.

Each page gets a scratch folder with the files below, and the smallest model stands in for the
others. `<!-- not run -->` on the line above a block skips it.
"""

import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import typer

from pha_core import Analysis, Workspace, read_sequences, write_alignment
from pha_core.cli.main import cli, main
from pha_core.embedding.catalogue import MODELS
from pha_core.examples import FOLDER
from pha_core.formats import format_sequences

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(<!-- not run -->\n+)?( *)```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
ONLY_PARSED = re.compile(r"^pha (app|prepare)\b|--scheduler|--device (cuda|mps)")
SHELL_SIGNS = {"|", ">", "<", "&&", "2>"}


def examples(page):
    """Each Python block, and each command that calls pha, in order."""
    for skipped, indent, language, body in BLOCK.findall(page.read_text("utf-8")):
        body = re.sub(f"(?m)^{indent}", "", body)
        if not skipped and language == "python":
            yield "python", body
        elif not skipped and language in ("sh", "bash", "shell", "console"):
            lines = (line.removeprefix("$ ") for line in body.replace("\\\n", "").splitlines())
            yield from (("shell", line) for line in lines if re.search(r"(^|\| )pha ", line))


@pytest.fixture(scope="module")
def sample_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    globins = read_sequences(FOLDER / "globins.fa")
    family = globins.select(range(0, len(globins), 4))
    (folder / "family.fa").write_text(format_sequences(family))
    write_alignment(Analysis(family, model="8M").alignment, folder / "family.afa")
    shutil.copy(FOLDER / "fifteen.fa", folder)
    (folder / "labels.csv").write_text((FOLDER / "globins.tsv").read_text().replace("\t", ","))
    shutil.copy(FOLDER / "trypsins.fa", folder)
    (folder / "trypsin.pdb").write_bytes(gzip.decompress((FOLDER / "trypsins.pdb.gz").read_bytes()))
    (folder / "families").mkdir()
    for name, rows in ("one", range(3)), ("two", range(3, 6)):
        (folder / "families" / f"{name}.fa").write_text(format_sequences(family.select(rows)))
    return folder


def run_command(line):
    words = shlex.split(line, comments=True)
    if ONLY_PARSED.search(line):
        typer.main.get_command(cli).commands[words[1]].make_context(words[1], words[2:])
    elif SHELL_SIGNS & set(words):
        pha = f'pha() {{ {shlex.quote(sys.executable)} -m pha_core "$@" --model 8M; }}'
        script, env = f"set -eo pipefail; {pha}; {line}", os.environ | {"PYTHONPATH": str(ROOT)}
        subprocess.run(["bash", "-c", script], check=True, env=env)
    else:
        with pytest.raises(SystemExit) as exit:
            main(words[1:])
        assert not exit.value.code, line


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_the_examples_run(page, sample_files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample_files, tmp_path / "work"))
    for name in MODELS:
        monkeypatch.setitem(MODELS, name, MODELS["8M"])
    namespace = {"__name__": "__main__"}
    for kind, source in examples(page):
        if kind == "python":
            exec(compile(source, page.name, "exec"), namespace)
        else:
            run_command(source)


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [each for each in targets if not (page.parent / each).exists()] == []


def test_every_option_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    commands = typer.main.get_command(cli).commands.values()
    options = [
        (*each.opts, *each.secondary_opts) for command in commands for each in command.params
    ]
    named = [names for names in options if names[0].startswith("-")]
    assert [names for names in named if not any(name in text for name in names)] == []


def test_every_field_of_a_project_is_documented():
    text = (ROOT / "docs" / "formats.md").read_text("utf-8")
    saved = (each.name for each in fields(Workspace) if each.name != "source")
    assert [name for name in saved if f"`{name}`" not in text] == []
