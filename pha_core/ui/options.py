"""The widget of each option, made from its definition in `pha_core.workspace.pages`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from pha_core.grouping import Grouping
from pha_core.ui import state, widgets
from pha_core.wording import counted
from pha_core.workspace import OPTIONS, Members
from pha_core.workspace.held_groups import as_named_now, groups_of
from pha_core.workspace.options import Option

Widget = Callable[..., Any]


def control(
    name: str,
    widget: Widget | None = None,
    *,
    shown: Any = None,
    offered: Mapping[Any, str] | Iterable[Any] | None = None,
    to_option: Callable[[Any], Any] = lambda new: new,
    **look: Any,
) -> Any:
    """Show the option, and return the value on screen. `look` goes to the widget.

    `shown` stands for the option's value where a view has worked that out. If only some values are
    `offered` and the chosen one is not, the first is shown and the choice is kept for later.
    """
    option = OPTIONS[name]
    value = state.workspace().options[name] if shown is None else shown
    names = option.names if offered is None else offered
    usual: dict[str, Any] = {"key": name.replace("_", "-"), "help": option.help}
    if names is not None:
        words, values = names if isinstance(names, Mapping) else option.names or {}, list(names)
        usual |= {"options": values, "format_func": lambda each: words.get(each, str(each))}
        if isinstance(value, tuple):
            value = [each for each in value if each in values]
        elif value not in values:
            value = values[0]
    elif option.limits:
        usual |= {"min_value": option.limits[0], "max_value": option.limits[1], "step": option.step}
    widgets.linked(
        widget or _usual_widget(option, value, names is not None),
        look.pop("label", option.label),
        value,
        on_change=lambda new: state.choose(**{name: to_option(_rounded(new))}),
        **usual | look,
    )
    return value


def _usual_widget(option: Option, value: Any, listed: bool) -> Any:
    if listed:
        return st.multiselect if isinstance(value, list) else st.selectbox
    if option.limits:
        return st.slider
    return st.toggle if isinstance(value, bool) else st.text_input


def _rounded(value: Any) -> Any:
    """The browser's steps carry rounding errors."""
    return round(value, 9) if isinstance(value, float) else value


def buttons(name: str, **more: Any) -> Any:
    """A row of buttons, of which one is always pressed."""
    return control(name, st.segmented_control, required=True, **more)


def positions(name: str, shown: tuple[int, int], length: int) -> None:
    """A range of the reference's first `length` residues. It is held from 1 along the record, so
    that it keeps its residues when they are renumbered, and shown in their own numbers."""
    own = state.workspace().numbering()

    def held(ends: tuple[int, int]) -> tuple[int, int]:
        inside = own.between(*ends)
        return min(inside.start + 1, inside.stop), inside.stop

    low, high, *ends = own.numbers[[0, length - 1, shown[0] - 1, shown[1] - 1]].tolist()
    if low < high:
        key = f"{name}-{low}-{high}"  # a slider keeps its old ends otherwise
        control(name, shown=tuple(ends), to_option=held, min_value=low, max_value=high, key=key)


def groups(name: str, grouping: Grouping, held: Sequence[Members], **look: Any) -> None:
    """Groups are offered by their present names, and held by their sequences.

    An option that holds one group may also offer `nothing`, under that name.
    """
    chosen, several = as_named_now(held, grouping), OPTIONS[name].holds_several
    every = (
        groups_of(grouping) if several else sorted(groups_of(grouping), key=lambda g: -len(g.ids))
    )
    by_name = {each.name: each for each in (*every, *chosen)}
    words = {
        key: key if several else f"{key} ({counted(len(each.ids), 'sequence')})"
        for key, each in by_name.items()
    }
    names = tuple(each.name for each in chosen)
    if several:
        control(
            name,
            shown=names,
            offered=words,
            to_option=lambda new: [by_name[k] for k in new],
            **look,
        )
    else:
        words = ({"": look.pop("nothing")} if "nothing" in look else {}) | words
        control(name, shown=(*names, "")[0], offered=words, to_option=by_name.get, **look)


def tabs(name: str, panels: Mapping[str, Callable[..., None]], *args: object) -> None:
    """Only the open tab's panel is run, with `args`."""
    titles = {value: (OPTIONS[name].names or {})[value] for value in panels}
    values, key = {title: value for value, title in titles.items()}, name.replace("_", "-")
    chosen = state.workspace().options[name]
    chosen = chosen if chosen in panels else next(iter(panels))
    st.session_state[key] = titles[chosen]
    drawn = st.tabs(
        list(values),
        key=key,
        on_change=lambda: state.choose(**{name: values[st.session_state[key]]}),
    )
    with drawn[list(panels).index(chosen)]:
        panels[chosen](*args)
