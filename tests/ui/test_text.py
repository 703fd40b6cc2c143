from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pha_core.ui.text import literal, plain

PIECES = [*"*_`~#>-+[]()!<>&\\|$:.=' \n", "a", "MK", "1", "é", "amp;", "http://", "www."]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip)


def shown(markdown):
    """What a Markdown reader shows, provided that it is one paragraph of text and code."""
    opening, inline, _ = MarkdownIt("default", {"html": True}).parse(markdown)
    assert opening.type == "paragraph_open"
    assert {token.type for token in inline.children} <= {"text", "code_inline"}
    return "".join(token.content for token in inline.children)


@given(TEXTS)
@example("MK*LV*A ![](http://a.invalid/x.png) <b>")
@example("1. ``` `")
@example("a_b c_d _e_ «_f_» a__b__c")
def test_any_text_is_shown_as_written(text):
    assert shown(literal(text)) == shown(plain(text)) == " ".join(text.split())


def test_ordinary_sentences_get_no_code_spans():
    sentence = "Row MYG_HUMAN/3-9 (of 1,200) isn't 99.5% all-gap; use fewer, or stop."
    assert plain(sentence) == sentence


def test_streamlits_own_extensions_are_fenced_too():
    for word in (":red[x]", ":smile:", "$x$", "(www.a.invalid)", "a@b.invalid", "->", "--"):
        assert plain(word) == f"` {word} `"
        assert plain(f"{word}, then") == f"` {word} `, then"
