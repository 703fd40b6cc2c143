"""What `from pha_core import ...` offers: its names, their types and their examples."""

import ast
import doctest
import inspect
from importlib import import_module
from pathlib import Path
from typing import get_type_hints

import pytest
from IPython.core.completer import IPCompleter, provisionalcompleter

import pha_core
from pha_core import Analysis, Settings
from pha_core.settings import SettingChanges

PACKAGE = Path(pha_core.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


def test_editors_and_python_find_the_same_names_in_the_same_homes():
    stub = ast.parse((PACKAGE / "__init__.pyi").read_text("utf-8"))
    homes = {alias.asname: node.module for node in stub.body for alias in node.names}
    assert sorted(homes) == sorted(pha_core.__all__) == dir(pha_core)
    for name, home in homes.items():
        assert getattr(pha_core, name) is getattr(import_module(f"pha_core.{home}"), name)


def test_the_manual_mentions_every_name():
    manual = "".join(page.read_text("utf-8") for page in (PACKAGE.parent / "docs").glob("*.md"))
    assert [name for name in pha_core.__all__ if name not in manual] == []


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_in_docstrings_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    failed, tried = doctest.testmod(import_module(name), optionflags=flags)
    assert tried and not failed


def test_the_typed_keywords_are_the_settings():
    keywords, fields = get_type_hints(SettingChanges), get_type_hints(Settings)
    assert list(keywords) == list(fields)
    assert keywords | {"model": str} == fields  # a folder may be given as a path


@pytest.mark.parametrize("function", [Analysis, Analysis.replace, Settings.replace])
def test_help_and_a_notebook_offer_each_setting(function):
    assert {"preset", *get_type_hints(Settings)} <= set(inspect.signature(function).parameters)
    completer = IPCompleter(namespace={"function": function})
    with provisionalcompleter():
        offered = [each.text for each in completer.completions("function(x, min_", 16)]
    assert offered == ["min_samples="]
