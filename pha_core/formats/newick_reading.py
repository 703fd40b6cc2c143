"""A tree from Newick or NEXUS text. Biopython's readers recurse, and fail on deep trees."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.text import to_text
from pha_core.progress import report
from pha_core.runtime.arrays import Floats
from pha_core.types.tree import Tree
from pha_core.wording import counted, listing, shorten

_COMMENT = r"\[(?:[^\[\]]++|\[[^\]]*+\])*+\]"
_QUOTED = r"""'(?:[^']++|'')*+'|"[^"]*+"|‘[^‘’]*+’|“[^“”]*+”"""
# FastTree quotes nothing, so a quote or a semicolon inside a word is part of the name.
_TOKEN = re.compile(
    rf"\s*+(?:(?P<mark>[(),:;])|(?P<comment>{_COMMENT})|(?P<quoted>{_QUOTED})(?=\s*+[(),:;\[])"
    r"|(?P<word>(?:[^(),:;\[]++|;(?=\w))++)|(?P<unclosed>\[))"
)
_START = re.compile(
    r"""^[^\S\n]*+(?:u?tree\b[^=\n]*+=\s*+)?(?:\[[^\]\n]*+\]\s*+){0,20}+["']?(?=\()""", re.M | re.I
)
_TRANSLATE = re.compile(r"^[^\S\n]*+translate\s", re.M | re.I)
_TRANSLATION = re.compile(rf"\s*+([^\s,;]++)\s++({_QUOTED}|[^\s,;]++)\s*+,?")
_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
# As MrBayes, BEAST, FigTree and NHX name it; RAxML writes the bare number.
_NOTED_SUPPORT = re.compile(
    r"""(?:[&,:](?:prob|posterior|bootstrap|support|label|B)=["']?|^\[(?=[0-9.]++\]))([^,:"'\]]*)""",
    re.I,
)
_TOKENS_PER_LEAF = 16  # at most, with comments on every node and branch
_TOKENS_PER_REPORT = 1_000
_LONGEST_BRANCH = 1e15


class TreeFile(NamedTuple):
    """The leaves are named as in the file. One that is not `rooted` hangs from any node."""

    tree: Tree
    rooted: bool
    notices: tuple[str, ...]


@dataclass(slots=True)
class _Node:
    children: list["_Node"] = field(default_factory=list)
    label: str = ""
    length: float | None = None
    noted: str = ""
    number: int = 0


def parse_newick(data: str | bytes) -> TreeFile:
    notices: list[str] = []
    text = to_text(data, notices)
    start = _START.search(text)
    if not start:
        raise InputError(
            "This file holds no tree. Give Newick, which looks like ((a,b),c); or NEXUS with a "
            "TREES block."
        )
    nodes, end = _nodes(text, start.end())
    _check_only_tree(text, start[0], end)
    ids = _leaf_names(nodes, _translation(text, start.start()))
    tree = _binary(nodes, ids, _support(nodes, notices), notices)
    # Programs write an unrooted tree with three branches at its base.
    marked = start[0].upper()
    rooted = "[&R]" in marked or ("[&U]" not in marked and len(_base(nodes).children) == 2)
    return TreeFile(tree, rooted, tuple(notices))


def _base(nodes: list[_Node]) -> _Node:
    return next(each for each in reversed(nodes) if len(each.children) > 1)


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    for count, token in enumerate(_TOKEN.finditer(text, start)):
        limits.check_leaves(count // _TOKENS_PER_LEAF)
        if not count % _TOKENS_PER_REPORT:
            report("Reading the tree", token.start(), len(text))
        yield token


def _nodes(text: str, start: int) -> tuple[list[_Node], int]:
    """Every node after its children, and where the tree ends."""
    nodes, above = list[_Node](), list[_Node]()
    node, after_colon, leaves = _Node(), False, 0
    for token in _tokens(text, start):
        kind = token.lastgroup or ""
        value = token[kind].replace("\n", "").strip()  # mail and editors wrap long lines
        if kind == "comment":
            if not node.noted and (found := _NOTED_SUPPORT.search(value)):
                node.noted = found[1]
        elif nodes and not above:  # the root's own label and length say nothing of the leaves
            if value in ("(", ";") or kind == "unclosed":
                return [*nodes, node], token.start()
            if value in (")", ","):
                raise _fault(text, token, "closes more brackets than it opens")
        elif kind == "unclosed":
            raise _fault(text, token, "has a comment [ that is never closed")
        elif value == ";" and kind == "mark":
            raise _fault(text, token, f"ends with {counted(len(above), 'bracket')} still open")
        elif kind != "mark" and after_colon:
            number = value.replace("\u2212", "-")
            if not _NUMBER.fullmatch(number) or abs(float(number)) > _LONGEST_BRANCH:
                raise _fault(text, token, "has a branch length that is not a number")
            node.length, after_colon = float(number), False
        elif kind != "mark":
            node.label += _unquoted(value) if kind == "quoted" else value
        elif value == ":" and node.length is None:
            after_colon = True
        elif value == ":" or (value == "(" and (node.children or node.label)):
            raise _fault(text, token, "lacks a comma, or has a name that needs quotes")
        elif value == "(":
            above.append(node)
            node = _Node()
            limits.check_leaves(len(above))
        else:
            if not node.children and not node.label:
                raise _fault(text, token, "has a leaf with no name")
            leaves += not node.children
            limits.check_leaves(leaves)
            nodes.append(node)
            above[-1].children.append(node)
            node, after_colon = _Node() if value == "," else above.pop(), False
    if above:
        raise InputError(
            f"The tree ends with {counted(len(above), 'bracket')} still open. The file may be cut "
            "short: copy it again."
        )
    return [*nodes, node], len(text)


def _fault(text: str, token: re.Match[str], problem: str) -> InputError:
    line, near = text.count("\n", 0, token.end()) + 1, text[max(token.end() - 30, 0) : token.end()]
    return InputError(f"The tree {problem}, on line {line:,} at: {shorten(near.strip())}")


def _unquoted(word: str) -> str:
    if not re.fullmatch(_QUOTED, word):
        return word
    return (word[1:-1].replace("''", "'") if word[0] == "'" else word[1:-1]).strip()


def _check_only_tree(text: str, opening: str, end: int) -> None:
    """MrBayes repeats its consensus under the same name, without the support."""
    rest = re.sub(r"^[^;(]*+;?", "\n", text[end:], count=1)
    others = [each[0].strip() for each in islice(_START.finditer(rest), 2)]
    if others and not (others == [opening.strip()] and "con_" in opening):
        raise InputError(
            "This file holds several trees. Give the one to use: the best tree or the consensus, "
            "such as IQ-TREE's .treefile, RAxML's .support or bipartitions, or MrBayes's .con.tre."
        )


def _translation(text: str, end: int) -> dict[str, str]:
    """NEXUS numbers the leaves, and lists their names beforehand."""
    names: dict[str, str] = {}
    found = _TRANSLATE.search(text, 0, end)
    while found and (found := _TRANSLATION.match(text, found.end(), end)):
        names[found[1]] = _unquoted(found[2])
        limits.check_leaves(len(names))
    return names


def _leaf_names(nodes: list[_Node], translation: dict[str, str]) -> tuple[str, ...]:
    leaves = [each for each in nodes if not each.children]
    bare = [each.label for each in leaves if each.length is None]
    if len(leaves) > len(bare) >= len(leaves) / 2 and all(each[:1].isdigit() for each in bare):
        raise InputError(
            "The tree's branch lengths seem to have decimal commas, which Newick reads as the "
            "start of another leaf. Write them with points."
        )
    names = tuple(translation.get(each.label, each.label) for each in leaves)
    if len(names) < 2:
        raise InputError("A tree needs at least two leaves.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"Several leaves of the tree have one name: {listing(repeated)}. The program that made "
            "it may have cut the names short. Give it short ones, without punctuation."
        )
    return names


def _support(nodes: list[_Node], notices: list[str]) -> Floats:
    """A share for each node. Of IQ-TREE's 80.5/95, the last is the bootstrap."""
    values, several = np.full(len(nodes), np.nan), False
    for place, node in enumerate(nodes):
        for label in (node.label, node.noted) if node.children else ():
            parts = [each.strip().removesuffix("%") for each in label.split("/")]
            if _NUMBER.fullmatch(parts[-1]) and float(parts[-1]) >= 0:  # FastTree's -1 is none
                values[place] = float(parts[-1])
                several |= sum(bool(_NUMBER.fullmatch(each)) for each in parts) > 1
                break
    highest = np.fmax.reduce(values)
    if highest > 100:
        notices.append(
            f"The forks have numbers up to {highest:g}, which are neither shares nor percentages, "
            "so no support is shown. If they count replicates, convert them to percent."
        )
        return np.full(len(nodes), np.nan)
    if several:
        notices.append(
            "The forks have several support values, such as SH-aLRT/bootstrap. The last is used."
        )
    return values / 100 if highest > 1 else values


def _binary(nodes: list[_Node], ids: tuple[str, ...], shares: Floats, notices: list[str]) -> Tree:
    """A fork of many branches becomes several `merged` ones, and a node with one is passed over."""
    total = 2 * len(ids) - 1
    lengths, support, merged = np.zeros(total), np.full(total, np.nan), np.zeros(total, bool)
    joins, leaves = list[list[int]](), iter(range(len(ids)))
    for node, share in zip(nodes, shares.tolist(), strict=True):
        level = [each.number for each in node.children] or [next(leaves)]
        while len(level) > 1:
            first = len(ids) + len(joins)
            joins += [level[k : k + 2] for k in range(0, len(level) - 1, 2)]
            level = [*range(first, len(ids) + len(joins)), *level[len(level) // 2 * 2 :]]
            merged[first : len(ids) + len(joins)] = True
        node.number = level[0]
        merged[node.number] = False
        lengths[node.number] += max(node.length or 0.0, 0.0)
        if node.number >= len(ids) and not math.isnan(share):
            support[node.number] = np.fmax(support[node.number], share)
    lengths[-1], support[-1] = 0.0, np.nan
    given = [each.length for each in nodes if each.length is not None and each.number < total - 1]
    if negative := sum(each < 0 for each in given):
        notices.append(f"Branches of negative length are drawn with none: there are {negative:,}.")
    if given and (lacking := sum(each.length is None for each in nodes if each.number < total - 1)):
        notices.append(f"Branches with no length are drawn with none: there are {lacking:,}.")
    known = None if np.isnan(support).all() else support
    tree = Tree(ids, np.array(joins), lengths, known, merged, imported=True)
    return tree if given else tree.levelled()
