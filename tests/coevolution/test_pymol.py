"""The script, run by PyMOL itself."""

import gzip
import json
import os
import shutil
import subprocess

import numpy as np
import pytest

from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.export import format_pymol
from pha_core.coevolution.mapping import map_chain
from pha_core.coevolution.target import choose_target
from pha_core.examples import open_example
from pha_core.formats import parse_alignment
from pha_core.formats.structures import format_pdb, parse_structure

pytestmark = pytest.mark.skipif(not shutil.which("pymol"), reason="PyMOL is not installed")

# Each measurement's dashes, as the coordinates of their two ends.
DUMP = """
import json
from pymol import cmd
drawn = {each[0]: each[5][2][0][1] for each in cmd.get_session()["names"] if each and each[4] == 4}
json.dump(drawn, open("drawn.json", "w"))
"""


def run_pymol(folder, *files):
    (folder / "dump.py").write_text(DUMP)
    # Debian's launcher takes the first python3, which must not be the virtual environment's.
    environment = os.environ | {"PATH": os.defpath, "HOME": str(folder), "PYTHONPATH": ""}
    command = [shutil.which("pymol"), "-cqk", *files, "dump.py"]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )
    assert not done.returncode and "Error" not in done.stdout + done.stderr, done
    drawn = json.loads((folder / "drawn.json").read_text())
    return {name: np.reshape(ends, (-1, 2, 3)) for name, ends in drawn.items()}


@pytest.mark.parametrize("example", ["trypsins", "cytochromes"])
@pytest.mark.parametrize("carried", [True, False])
def test_pymol_draws_each_pair_between_the_right_atoms(tmp_path, example, carried):
    chain = parse_structure(gzip.decompress(open_example(example).structure.data)).chains[0]
    target = choose_target(parse_alignment(f">a\n{chain.sequence}"))
    mapped = map_chain(parse_structure(format_pdb(chain)), chain.sequence)
    apart = mapped.distances(target.positions)
    scores = np.random.default_rng(0).random(apart.shape) * (apart < 11)
    contacts = ContactMap("esm", target, scores + scores.T)
    pairs = contacts.ranked()[:30]
    touching = apart[*pairs.T] < 8
    wanted = {"touching": pairs[touching], "apart": pairs[~touching]}

    (tmp_path / "view.pml").write_text(format_pymol(contacts, mapped if carried else None, top=30))
    (tmp_path / "model.pdb").write_text(format_pdb(chain, renumber=True))
    drawn = run_pymol(tmp_path, *["model.pdb"] * (not carried), "view.pml")

    alphas = chain.coordinates[chain.alpha]
    found = {
        name: sorted(np.sort(np.linalg.norm(ends[:, :, None] - alphas, axis=3).argmin(2)).tolist())
        for name, ends in drawn.items()
    }
    wanted = wanted if carried else {"predicted": pairs}
    assert found == {name: sorted(each.tolist()) for name, each in wanted.items()}
