"""NEXUS and MEGA that never end are refused at the limit, not after the last word."""

import pytest

from pha_core import limits, parse_alignment
from pha_core.errors import LimitError

NEXUS = "#NEXUS\nbegin data; dimensions ntax=1 nchar=99999999; format datatype=protein; matrix\n"


@pytest.mark.parametrize(("start", "end"), [(NEXUS + "a ", "1 ;"), ("#MEGA\n#a\n", "1")])
@pytest.mark.parametrize("piece", ["MKV\n", "MKVLA"])
def test_the_limit_is_met_before_a_fault_at_the_end(start, piece, end):
    with pytest.raises(LimitError, match="40,000"):
        parse_alignment(start + piece * 3 * limits.MAX_RESIDUES + "\n" + end)


def test_comments_nest_and_hide_semicolons_and_quotes():
    matrix = "a [it's; [so]] MKV [1]\n[x]\n 'b;[c' M[;]KL ;"
    alignment = parse_alignment(NEXUS.replace("=1 nchar=99999999", "=2 nchar=3") + matrix)
    assert (alignment.ids, alignment.rows) == (("a", "b;[c"), ("MKV", "MKL"))
