"""Trees as Newick text. Biopython's writer recurses, and fails on deep trees."""

import re

import numpy as np

from pha_core.types.tree import Tree

# Tree programs take quotes for part of the name, so only what Newick itself uses is quoted.
_PLAIN = re.compile(r"[^\s()\[\]':;,]+")


def format_newick(tree: Tree) -> str:
    """Branch lengths follow each node, and bootstrap support, in percent, names the inner ones."""
    texts = {leaf: _quote(name) for leaf, name in enumerate(tree.ids)}
    for node, children in enumerate(tree.joins.tolist(), len(tree)):
        children.sort(key=lambda child: tree.first_places[child])
        inside = ",".join(f"{texts.pop(child)}:{tree.lengths[child]:.6f}" for child in children)
        support = np.nan if tree.support is None else tree.support[node]
        texts[node] = f"({inside})" + ("" if np.isnan(support) else f"{100 * support:.0f}")
    return texts[tree.root] + ";\n"


def _quote(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else "'" + name.replace("'", "''") + "'"
