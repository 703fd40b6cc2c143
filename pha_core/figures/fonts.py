"""How wide text is, and which of this machine's fonts can print it."""

import threading
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

USUAL_FAMILY = "DejaVu Sans"  # comes with matplotlib, and is wider than most readers' fonts
FIXED_FAMILY, FIXED_ADVANCE = "DejaVu Sans Mono", 0.602  # also with matplotlib; in font sizes
matplotlib_turn = threading.RLock()  # its settings and its fonts are shared by all threads
_BOLD_WIDENING = 1.15


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Generous, since a reader's font is unknown."""
    return sum(map(_advance, text)) * size * (_BOLD_WIDENING if bold else 1)


def printable(text: str) -> str:
    """A character that no font here has becomes its code, such as <U+8840>, and not a box."""
    return "".join(each if _family_of(each) else f"<U+{ord(each):04X}>" for each in text)


def families_for(texts: Iterable[str]) -> list[str]:
    """The fonts that these texts need, the usual one first."""
    needed = {family for each in set("".join(texts)) if (family := _family_of(each))}
    return [USUAL_FAMILY, *sorted(needed - {USUAL_FAMILY})]


@cache
def embeds_as_truetype(family: str) -> bool:
    """Otherwise its outlines are PostScript's, which a PDF cannot hold in that form."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    with matplotlib_turn:
        profile = get_font(findfont(FontProperties(family=[family]))).get_sfnt_table("maxp")
    return profile is not None and profile["version"] >= (1, 0)


@cache
def _usual_font() -> "FT2Font":
    from matplotlib import get_data_path
    from matplotlib.ft2font import FT2Font

    font = FT2Font(str(Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf")))
    font.set_size(100, 72)
    return font


@cache
def _advance(character: str) -> float:
    with matplotlib_turn:
        if _usual_font().get_char_index(ord(character)):
            return _usual_font().load_char(ord(character)).linearHoriAdvance / 65536 / 100
    return 1.0


@cache
def _family_of(character: str) -> str | None:
    with matplotlib_turn:
        if _usual_font().get_char_index(ord(character)):
            return USUAL_FAMILY
        if unicodedata.category(character).startswith("C"):
            return None
        for path, font in _installed_fonts():
            if font.get_char_index(ord(character)):
                return _registered(path, font.family_name)
    return None


@cache
def _installed_fonts() -> list[tuple[str, "FT2Font"]]:
    """Upright fonts, sans serif and then the fullest first. matplotlib's own list may be stale."""
    from matplotlib.font_manager import findSystemFonts
    from matplotlib.ft2font import FaceFlags, FT2Font, StyleFlags

    fonts = []
    for path in sorted(findSystemFonts()):
        with suppress(OSError, RuntimeError):
            font = FT2Font(path)
            outlined = (
                FaceFlags.SCALABLE in font.face_flags and FaceFlags.COLOR not in font.face_flags
            )
            if (
                outlined
                and font.style_flags == StyleFlags.NORMAL
                and "Last" not in font.family_name
            ):
                fonts.append((path, font))
    return sorted(fonts, key=lambda each: ("Serif" in each[1].family_name, -each[1].num_glyphs))


@cache
def _registered(path: str, family: str) -> str:
    from matplotlib.font_manager import fontManager

    fontManager.addfont(path)
    return family
