"""From an alignment to a tree, a picture of it and a Newick file."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import plotly.graph_objects as go

from pha_core.errors import InputError, SettingsError, warn_caller
from pha_core.family import phylogeny
from pha_core.family.divergence import Correction
from pha_core.family.imported_tree import import_tree
from pha_core.family.joining import TreeMethod
from pha_core.figures.tree import tree_figure
from pha_core.formats.disk import write_together
from pha_core.formats.newick import format_newick
from pha_core.formats.text import Source, read_bytes
from pha_core.shortcuts.arguments import (
    Aligned,
    Groups,
    Unaligned,
    as_alignment,
    as_grouping,
    as_sequences,
    check_choice,
)
from pha_core.types.tree import Tree
from pha_core.wording import listing


def build_tree(
    source: Aligned,
    method: TreeMethod = "nj",
    *,
    correction: Correction = "scoredist",
    outgroup: str | Iterable[str] = (),
    bootstrap: int = 0,
    seed: int = 0,
) -> Tree:
    """A tree by neighbour joining or UPGMA, with support from `bootstrap` resampled alignments.

    Without an `outgroup`, of one id or several, neighbour joining is rooted at its midpoint.

    >>> from pha_core import open_example
    >>> ras = open_example("ras").included[:8]
    >>> tree = build_tree(ras, outgroup=ras.ids[0], bootstrap=20)
    >>> tree
    <Tree: 8 leaves>
    >>> tree.to_biopython().root.clades[0].name == ras.ids[0]
    True
    """
    check_choice("method", method, TreeMethod)
    check_choice("correction", correction, Correction)
    if bootstrap < 0:
        raise SettingsError(f"bootstrap must be 0 or more, not {bootstrap}.")
    alignment = as_alignment(source)
    outside = [alignment.ids[row] for row in alignment.rows_of(outgroup)]
    found = phylogeny.phylogeny(alignment, method, correction)
    if outside:
        found = found.with_outgroup(outside)
    warn_caller(found.notices)
    if not bootstrap:
        return found.tree
    return phylogeny.bootstrap(alignment, method, correction, bootstrap, seed).annotate(found.tree)


def read_tree(
    source: Source, sequences: Unaligned | None = None, *, outgroup: str | Iterable[str] = ()
) -> Tree:
    """A Newick or NEXUS tree with its support, from a path or an open file.

    Given `sequences`, the leaves take their ids, and those that match none are pruned. Without an
    `outgroup`, an unrooted tree is rooted at its midpoint.

    >>> from io import StringIO
    >>> tree = read_tree(StringIO("((a:1,b:1)0.95:1,(c:1,d:1,e:1)0.95:1);"))
    >>> format_newick(tree).strip()
    '((a:1,b:1)95:1,(e:1,c:1,d:1)95:1);'
    """
    known = None if sequences is None else as_sequences(sequences)
    found: phylogeny.Phylogeny = import_tree(read_bytes(source), known)
    if outside := [outgroup] if isinstance(outgroup, str) else list(outgroup):
        if unknown := sorted(set(outside) - set(found.tree.ids)):
            raise InputError(f"The tree has no leaf called {listing(unknown)}.")
        found = found.with_outgroup(outside)
    warn_caller(found.notices)
    return found.tree


def draw_tree(tree: Tree, groups: Groups | None = None, *, radial: bool = False) -> go.Figure:
    """The whole tree as a Plotly figure to zoom into, coloured by `groups`.

    >>> from pha_core import open_example
    >>> tree = build_tree(open_example("ras").included[:4])
    >>> figure = draw_tree(tree, ["one", "one", "other", "other"], radial=True)
    >>> [trace.name for trace in figure.data if trace.name]
    ['one (2)', 'other (2)']
    """
    return tree_figure(tree, as_grouping(groups, tree.ids), radial=radial)


def write_tree(tree: Tree, path: str | PathLike[str]) -> None:
    """Write Newick, with branch lengths and any support.

    >>> from pha_core import parse_alignment
    >>> write_tree(build_tree(parse_alignment(">a\\nMKVLAGHEWT\\n>b\\nMKVLAGHEWT\\n")), "two.nwk")
    >>> Path("two.nwk").read_text()
    '(a:0.000000,b:0.000000);\\n'
    """
    write_together({Path(path): format_newick(tree)})
