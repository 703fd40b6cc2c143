"""The boundaries that the contracts in pyproject.toml cannot see: the pages, and single names."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = [ROOT / "app.py", *ROOT.glob("pages/**/*.py"), *ROOT.glob("pha_core/**/*.py")]
PRIVATE_HOME = "pha_core/runtime/private/"
TREES = {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8")) for path in SOURCES}
NEVER = r"pickle|gudhi\.hera|benchmarks"
NOT_IN_PAGES = r"transformers|gudhi|numba|umap|pha_core\.cli|pha_core\.runtime\.private"
PRIVATE = (
    r"llvmlite|numba\.(core|extending|cpython|np)|torch\.ops"
    r"|(numba|torch|umap)(\.\w+)*\._[^_]\w*|(vars|setattr)\((numba|torch|umap).*"
)


def names(tree):
    """What is imported, every dotted name, and the calls that could patch a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) or isinstance(getattr(node, "func", None), ast.Name):
            yield ast.unparse(node)


NAMES = {path: set(names(tree)) for path, tree in TREES.items()}


def users(pattern):
    starts = re.compile(f"({pattern})(\\.|$)").match
    return [path for path, used in NAMES.items() if any(map(starts, used))]


def test_some_libraries_are_never_used_and_others_not_by_pages():
    assert users(NEVER) == []
    assert [path for path in users(NOT_IN_PAGES) if not path.startswith("pha_core/")] == []


def test_private_names_of_libraries_are_in_one_place():
    assert {path.rpartition("/")[0] + "/" for path in users(PRIVATE)} == {PRIVATE_HOME}


def test_that_place_is_entered_only_inside_a_function():
    """So that a name that has gone fails a call, which can fall back, and not an import."""
    for path, tree in TREES.items():
        at_top = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        if not path.startswith(PRIVATE_HOME):
            assert not any("runtime.private" in name for node in at_top for name in names(node))


def test_the_package_and_the_command_line_load_nothing_heavy():
    script = "import sys, pha_core, pha_core.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert {"torch", "numba", "scipy", "streamlit", "pandas"}.isdisjoint(loaded)


def test_the_first_page_does_not_wait_for_torch_or_pandas():
    at_top = (node for node in TREES["pages/sequences.py"].body if isinstance(node, ast.ImportFrom))
    lines = [*map(ast.unparse, at_top), "import sys, pha_core.ui.frame; print(*sys.modules)"]
    loaded = subprocess.check_output([sys.executable, "-c", "\n".join(lines)], cwd=ROOT, text=True)
    assert {"torch", "pandas", "matplotlib"}.isdisjoint(loaded.split())
