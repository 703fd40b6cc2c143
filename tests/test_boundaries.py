"""Which part of the code may import what."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = [ROOT / "app.py", *ROOT.glob("pages/**/*.py"), *ROOT.glob("pha_core/**/*.py")]
HOMES = {
    "streamlit": ("pha_core/ui/", "pages/", "app.py"),
    "transformers": ("pha_core/embedding/",),
    "gudhi": ("pha_core/topology/",),
    "pha_core.ui": ("pha_core/ui/", "pages/", "app.py"),
    "pha_core.cli": ("pha_core/cli/", "pha_core/__main__.py"),
    "pickle": (),
    "gudhi.hera": (),
    "benchmarks": (),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = {path.relative_to(ROOT).as_posix(): list(imports(path)) for path in SOURCES}


@pytest.mark.parametrize("library", HOMES)
def test_a_library_stays_in_its_place(library):
    users = [
        path
        for path, names in IMPORTS.items()
        if any(f"{name}.".startswith(f"{library}.") for name in names)
    ]
    assert [path for path in users if not path.startswith(HOMES[library])] == []


def test_the_package_and_the_command_line_load_nothing_heavy():
    script = "import sys, pha_core, pha_core.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert {"torch", "numba", "scipy", "streamlit", "pandas"}.isdisjoint(loaded)
