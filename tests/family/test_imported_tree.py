"""Trees from other programs, against those programs and scikit-bio."""

import gzip
import io
import subprocess
from itertools import combinations

import numpy as np
import pytest
from skbio import TreeNode

from pha_core import format_alignment, format_newick, make_sequences, parse_alignment, read_tree
from pha_core.errors import CancelledError, InputError, LimitError
from pha_core.family.imported_tree import import_tree
from pha_core.family.rooting import root_on_outgroup
from pha_core.figures.tree import tree_figure
from pha_core.formats.leaf_names import match_leaves
from pha_core.formats.newick_reading import parse_newick
from pha_core.grouping import Grouping
from pha_core.progress import listening
from pha_core.project import open_project, save_project
from pha_core.report.rendering import render
from pha_core.report.sections import family
from pha_core.views.alignment import chosen_order
from pha_core.views.tree import importing_steps
from pha_core.views.work import Work
from pha_core.workspace import UploadedFile, Workspace

AWKWARD = parse_alignment(""">sp|P01112|RASH_HUMAN/5-44 GTPase HRas
KLVVVGAGGVGKSALTIQLIQNHFVDEYDPTIEDSYRKQV
>Ras(fly):1
KLVVVGPGGVGKSALTIQLIQNHFVDEYDPTIEDSYRKQL
>5'-Rap1[Homo]
KLVVLGSGGVGKSALTVQFVQGIFVEKYDPTIEDSYRKQV
>血红蛋白
KVVVLGSGGVGKSALTVQFVTGTFIEKYDPTIEDFYRKEI
>Rhö;A+b
KLVIVGDGACGKTCLLIVFSKDQFPEVYVPTVFENYVADI
>Rac,1
KCVVVGDGAVGKTCLLISYTTNAFPGEYIPTVFDNYSANV
>Cdc42
KCVVVGDGAVGKTCLLISYTTNKFPSEYVPTVFDNYAVTV
""")
PLAIN = "((a:1,b:2)95:1,(c:1,d:1)70:2);\n"


def oracle(text):
    return TreeNode.read(io.StringIO(text), convert_underscores=False)


def splits(tree, among):
    """The labels of the branches that part these leaves into two or more on each side."""
    found = {}
    for node in tree.non_tips():
        side = frozenset(tip.name for tip in node.tips()) & among
        if 1 < len(side) < len(among) - 1:
            key = frozenset({side, among - side})
            found[key] = max(found.get(key, 0), float(node.name or 0))
    return found


def random_newick(rng, count):
    texts = [f"t{k}:{rng.random():.4f}" for k in range(count)]
    while len(texts) > 3:
        rng.shuffle(texts)
        size = min(rng.choice([1, 2, 2, 2, 3, 5]), len(texts) - 2)
        label = rng.integers(2, 101) if size > 1 else ""
        texts[:size] = [f"({','.join(texts[:size])}){label}:{rng.random():.4f}"]
    return f"({','.join(texts)});"


@pytest.mark.parametrize("seed", range(12))
def test_pruning_and_rooting_keep_every_path_split_and_support(seed):
    rng = np.random.default_rng(seed)
    text = random_newick(rng, 14)
    names = [f"t{k}" for k in rng.permutation(14)[: rng.integers(5, 15)]]
    tree = import_tree(text, make_sequences(dict.fromkeys(names, "MKVLW"))).tree
    assert list(tree.ids) == names
    before = oracle(text)
    for shown in tree, root_on_outgroup(tree, names[:1]):
        after = oracle(format_newick(shown))
        assert splits(after, frozenset(names)) == splits(before, frozenset(names))
        for a, b in combinations(names, 2):
            lengths = (each.find(a).distance(each.find(b)) for each in (before, after))
            assert next(lengths) == pytest.approx(next(lengths))
        assert (
            len(shown.to_frame()) == after.count() == len(list(shown.to_biopython().find_clades()))
        )


@pytest.mark.parametrize(
    "command",
    [
        "fasttree -quiet a.afa > a.nwk",
        "iqtree2 -s a.afa -m LG -fast -alrt 1000 -abayes -quiet -T 1",
    ],
)
def test_the_names_that_a_program_rewrote_find_their_sequences(command, tmp_path):
    (tmp_path / "a.afa").write_text(format_alignment(AWKWARD), "utf-8")
    subprocess.run(command, shell=True, cwd=tmp_path, check=True, capture_output=True)
    (path,) = [*tmp_path.glob("*.nwk"), *tmp_path.glob("*.treefile")]
    with pytest.warns(match="rewritten|several support"):
        tree = read_tree(path, AWKWARD)
    assert tree.ids == AWKWARD.ids
    rho = next(k for k in tree.joins[-1] if set(tree.leaves(k)) == {4, 5, 6})
    assert tree.support[rho] > 0.9


@pytest.mark.parametrize(
    "text",
    [
        "((a:1,b:2)0.95:1,(c:1,d:1)0.700:2);",
        "((a:1,b:2)80.5/95:1,(c:1,d:1)Node2/70:2);",
        "((a:1,b:2):1[95],(c:1,d:1):2[70]):0.0;",
        '((a:1,b:2):1[&&NHX:S=x:B=95],(c:1,d:1)[&!color=#ff0000,label="70"]:2)root;',
        "My tree\r\n\r\n( ( 'a' : 1e0 ,\r\n \"b\":2.0)95:1,\r\n(c:1,(d:0.5):0.5)'70':2)",
        "#NEXUS\nbegin trees;\n translate\n 1 a,\n 2 'b',\n 3 c,\n 4 d\n ;\n tree con_50 = [&R] "
        '((1[&prob=1.0e+00]:1[&length_95%HPD={1,2}],2:2)[&prob_stddev=0,prob=9.5e-01,prob(percent)="95"]'
        ":1,(3:1,4:1)[&posterior=0.7]:2);\n tree con_50 = [&R] ((1,2),(3,4));\nend;",
        gzip.compress(PLAIN.encode("utf-16")),
    ],
)
def test_each_programs_way_of_writing_gives_the_same_tree(text):
    assert format_newick(import_tree(text).tree) == PLAIN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nMKV\n", "holds no tree"),
        ("((a,b),(c,d", "2 brackets still open"),
        ("((a,b),c;\n", "1 bracket still open"),
        ("(a,b),c);", "closes more"),
        ("(a:0.1x,b:1);", "not a number"),
        ("(a:1e999,b:1);", "not a number"),
        ("((a:0,1,b:0,2):0,3,c:0,4);", "decimal commas"),
        ("(a,,b);", "no name"),
        ("(Ras(fly),b);", "needs quotes"),
        ("(a[&x,b);", "never closed"),
        ("(a,b,a);", "one name: a"),
        ("((a));", "at least two"),
        ("(a,b,c);\n(a,c,b);", "several trees"),
        ("(a,b,c);(a,c,b);", "several trees"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_newick(text)


@pytest.mark.parametrize("text", ["(" * 10**6, "(" + "a," * 10**6, "(a" + "[]" * 10**6 + ",b);"])
def test_a_tree_past_the_limit_is_refused(text):
    with pytest.raises(LimitError):
        parse_newick(text)


def test_what_is_changed_in_a_tree_is_said():
    found = import_tree("((a:1,b:-1)870:1,(c,d:1)1000:2);")
    assert found.tree.support is None
    assert found.tree.lengths.min() == 0
    assert [each.split()[2] for each in found.notices] == ["have", "negative", "no"]


def test_a_deep_tree_without_lengths_is_drawn_level_and_written_as_it_came():
    count = 3000
    text = "".join(f"(t{k}," for k in range(count)) + "(x,y)" + ")" * count + ";\n"
    tree = import_tree(text).tree
    assert format_newick(tree) == text
    for shown in tree, root_on_outgroup(tree, ["x"]), tree.select(range(0, count, 7)):
        assert np.ptp(shown.depths[: len(shown)]) == 0
        assert ":" not in format_newick(shown)
    assert tree_figure(tree).layout.xaxis.visible is False


@pytest.mark.parametrize(
    ("leaves", "headers", "rows"),
    [
        (["Homo sapiens", "Mus_musculus_2"], ["Mus musculus 2", "Homo_sapiens"], [1, 0]),
        (["P69905", "HBB_HUMAN"], ["sp|P69905|HBA_HUMAN", "sp|P68871|HBB_HUMAN"], [0, 1]),
        (["1_HBA", "2_HBB"], ["HBB", "HBA"], [1, 0]),
        (["Hemoglobin", "Myoglobin_"], ["Myoglobin_whale", "Hemoglobin_alpha"], [1, 0]),
        (["Hemoglobin", "x"], ["Hemoglobin_beta", "Hemoglobin_alpha"], [None, None]),
        (["A/7-50", "B", "C/1-50"], ["A/5-60", "B/1-5", "C/200-260"], [0, 1, None]),
        (["seq1", "a_b", "a-b"], ["seq12", "a-b"], [None, None, 1]),
        (["a_b", "x"], ["a:b", "a+b"], [None, None]),
    ],
)
def test_a_leaf_matches_one_sequence_or_none(leaves, headers, rows):
    assert match_leaves(leaves, make_sequences(dict.fromkeys(headers, "MKVLW"))) == rows


def test_an_imported_tree_stands_in_for_ours_through_a_project():
    rows = "".join(f">{name}\nMKVLWAGHE{name.upper()}\n" for name in "edcaf")
    file = UploadedFile("ml.nwk", b"((a:1,f:1)99:1,(c:1,(d:1,z:1)60:1)88:1,e:9);")
    workspace = Workspace.of(parse_alignment(rows + ">g\nMKVLWAGH-A\n"), "six")
    workspace = workspace.replace(tree=file, colour_by="none").choose(alignment_order="tree")
    workspace = open_project(save_project(workspace))
    work = Work(workspace, workspace.analysis())
    order = chosen_order(work, Grouping.whole(workspace.included.ids))
    assert [workspace.included.ids[row] for row in order] == list("eafcdg")
    made = render(next(each for each in family.views(work) if each.name == "tree"))
    assert made.files["data/tree.nwk"] == b"(e:6,((a:1,f:1)99:1,(c:1,d:2)88:1):3);\n"
    assert "left out: z." in made.notes[1]
    assert "lacks: g." in made.notes[2]
    assert "ml.nwk, rooted at its midpoint. It was pruned to 5 of its 6" in importing_steps(work)[0]
    with pytest.raises(InputError, match="Fewer than two leaves"):
        import_tree(file.data, workspace.sequences, "acde")


def test_reading_a_large_tree_can_be_cancelled_midway():
    def cancel(progress):
        if 0 < progress.done < progress.total:
            raise CancelledError

    with listening(cancel), pytest.raises(CancelledError):
        import_tree(f"({','.join(f's{k}' for k in range(2_000))});")


def test_a_file_of_comments_alone_is_refused_in_one_pass():
    with pytest.raises(InputError, match="holds no tree"):
        import_tree("[a]\n" * 500_000)
