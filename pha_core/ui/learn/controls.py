"""A lesson's controls. Their values are kept as text, exactly as its link carries them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from pha_core.server import links
from pha_core.ui import visit, widgets

Option = TypeVar("Option")


@dataclass
class _Settings:
    """`moved` holds what differs from the defaults; `frame` is Play's next wait and move.

    `resets` counts the presses of Reset.
    """

    resets: int = 0
    moved: dict[str, str] = field(default_factory=dict)
    playing: str | None = None
    frame: tuple[float, Callable[[], None]] | None = None


def _settings() -> _Settings:
    settings: _Settings = st.session_state["lesson-settings"]
    return settings


def _linked_values() -> dict[str, str]:
    others = {*links.PARAMETERS, visit.TOKEN_PARAMETER}
    return {name: value for name, value in st.query_params.items() if name not in others}


def begin(lesson: str) -> None:
    """The first visit takes the link's values. From then on, the address follows the controls."""
    linked = _linked_values()
    settings = st.session_state.setdefault(
        f"lesson-settings-{lesson}", _Settings(moved=dict(linked))
    )
    st.session_state["lesson-settings"], settings.frame = settings, None
    if not settings.playing and linked != settings.moved:
        for name in linked.keys() - settings.moved.keys():
            del st.query_params[name]
        st.query_params.update(settings.moved)


def end() -> None:
    """The browser asks for each frame, so a slow one is never sent more than it can draw."""
    settings, drawn = _settings(), False
    if not settings.frame:
        return
    seconds, advance = settings.frame

    @st.fragment(run_every=seconds)
    def tick() -> None:
        # Not `playing`: a busy browser's tick carries the slider's old value, which ends that.
        if drawn and settings.frame:
            advance()
            st.rerun()

    tick()
    drawn = True


def reset() -> None:
    """Every control but the choice of part."""
    settings = _settings()
    settings.moved = {name: value for name, value in settings.moved.items() if name == "part"}
    settings.playing = None
    settings.resets += 1


def resets() -> int:
    return _settings().resets


def _move(name: str, value: str, default: str) -> None:
    settings = _settings()
    settings.moved[name], settings.playing = value, None
    if value == default:
        del settings.moved[name]


def _pick(
    widget: Callable[..., Any],
    label: str,
    name: str,
    named: Mapping[str, Any],
    default: Any,
    **look: Any,
) -> Any:
    """A value that a link cannot mean gives way to the default."""
    words = {value: word for word, value in named.items()}
    value = named.get(_settings().moved.get(name, ""), default)

    def moved(new: Any) -> None:
        _move(name, words[new], words[default])

    widgets.linked(widget, label, value, on_change=moved, key=f"lesson-{name}", **look)
    return value


def slider(
    label: str,
    name: str,
    low: float,
    high: float,
    step: float,
    default: float,
    unit: str = "",
    *,
    play: float = 0,
) -> Any:
    """Whole-number steps give whole numbers. With `play`, a button runs it in that many seconds."""
    values = [round(low + k * step, 6) for k in range(round((high - low) / step) + 1)]
    named = {f"{value:g}": value for value in values}
    look = {"min_value": low, "max_value": high, "step": step, "format": f"%g{unit}"}
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        if play:
            _play_button(name, list(named), f"{default:g}", play)
        return _pick(_snapping_slider(values), label, name, named, default, **look)


def _snapping_slider(values: Sequence[float]) -> Callable[..., None]:
    """The browser's steps carry rounding errors, so the nearest of our values is taken."""

    def widget(label: str, key: str, on_change: Callable[[], None], **look: Any) -> None:
        def snapped() -> None:
            st.session_state[key] = min(values, key=lambda each: abs(each - st.session_state[key]))
            on_change()

        st.slider(label, key=key, on_change=snapped, **look)

    return widget


def _play_button(name: str, words: list[str], default: str, seconds: float) -> None:
    settings, stride = _settings(), -(-len(words) // 40)
    word = settings.moved.get(name, default)
    place = words.index(word if word in words else default)
    playing = settings.playing == name

    def go_to(new: int) -> None:
        _move(name, words[min(new, len(words) - 1)], default)
        settings.playing = name if new < len(words) - 1 else None

    def pressed() -> None:
        if playing:
            settings.playing = None
        else:
            go_to(0 if word == default or place == len(words) - 1 else place)

    if playing:
        settings.frame = seconds * stride / len(words), lambda: go_to(place + stride)
    icon = ":material/pause:" if playing else ":material/play_arrow:"
    st.button(
        "Pause" if playing else "Play", icon=icon, key=f"play-{name}", on_click=pressed, width=96
    )


def steps(label: str, name: str, options: Sequence[int], default: int) -> int:
    """A slider over uneven steps."""
    return int(
        _pick(st.select_slider, label, name, {str(k): k for k in options}, default, options=options)
    )


def choice(
    label: str, name: str, options: Sequence[Option], default: int = 0, **look: Any
) -> Option:
    named = {str(number): option for number, option in enumerate(options, 1)}
    chosen: Option = _pick(
        st.segmented_control,
        label,
        name,
        named,
        options[default],
        options=options,
        required=True,
        **look,
    )
    return chosen


def switch(label: str, name: str) -> bool:
    return bool(_pick(st.toggle, label, name, {"off": False, "on": True}, False))


def text_box(label: str, name: str, default: str, **look: Any) -> str:
    value = _settings().moved.get(name, default)
    widgets.linked(
        st.text_area,
        label,
        value,
        on_change=lambda new: _move(name, new, default),
        key=f"lesson-{name}",
        **look,
    )
    return value
