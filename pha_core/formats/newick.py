"""Trees as Newick text. Biopython's writer recurses, and fails on deep trees."""

import re

import numpy as np

from pha_core.types.tree import Tree

# Tree programs take quotes for part of the name, so only what Newick itself uses is quoted.
_PLAIN = re.compile(r"[^\s()\[\]':;,]+")


def format_newick(tree: Tree) -> str:
    """Branch lengths follow each node, and support, in percent, names the inner ones.

    An imported tree keeps the digits that it came with.
    """
    length_form, support_form = (".12g", ".6g") if tree.imported else (".6f", ".0f")
    texts, waiting = [], list[int | str]([tree.root])
    while waiting:
        if isinstance(node := waiting.pop(), str):
            texts.append(node)
            continue
        length = f":{tree.lengths[node]:{length_form}}" * (tree.has_lengths and node != tree.root)
        if node < len(tree):
            texts.append(_quote(tree.ids[node]) + length)
            continue
        share = np.nan if tree.support is None else tree.support[node]
        waiting.append(")" + ("" if np.isnan(share) else f"{100 * share:{support_form}}") + length)
        for child in reversed(tree.children(node)):
            waiting += [child, ","]
        waiting[-1] = "("
    return "".join(texts) + ";\n"


def _quote(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else "'" + name.replace("'", "''") + "'"
