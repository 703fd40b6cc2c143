import streamlit as st

from pha_core.ui import widgets


def test_choices_with_the_same_words_are_told_apart():
    words = {"a": "Length", "b": "Length (2)", "c": "Length", "d": "Group"}
    names = widgets.distinct_names(words, words.get)
    assert list(names.values()) == ["Length", "Length (2)", "Length (3)", "Group"]


def test_an_event_from_a_page_that_was_left_is_dropped(monkeypatch):
    received = []
    monkeypatch.setattr(st, "session_state", {"here": {"selection": ["a"]}})
    for key in "gone", "here":
        widgets.receiver(key, "selection", received.append)()
    assert received == [["a"]]
