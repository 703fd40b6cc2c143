"""Small phrases that messages are built from."""

import re
from collections.abc import Iterable


def shorten(text: str, width: int = 60) -> str:
    """Users' text for a message: on one line, without control characters, and not too long."""
    cut = text if len(text) <= width else text[: width - 1] + "…"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cut)


def listing(names: Iterable[str], shown: int = 5) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(shorten(name) for name in names[:shown]) + more


class Notice(str):
    """A sentence that names the first few of many things. `whole` names them all."""

    whole: str

    @classmethod
    def of(cls, short: str, whole: str) -> str:
        if short == whole:
            return short
        notice = cls(short)
        notice.whole = whole
        return notice


def naming(start: str, names: Iterable[str], end: str = ".", shown: int = 5) -> str:
    """A notice round a `listing`, of which pages and reports can show the whole.

    >>> notice = naming("Skipped ", "abc", shown=2)
    >>> notice, notice.whole
    ('Skipped a, b and 1 more.', 'Skipped a, b, c.')
    """
    names = list(names)
    return Notice.of(*(f"{start}{listing(names, most)}{end}" for most in (shown, len(names))))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clusters_counted(shared: int, alone: int = 0, noise: int = 0) -> str:
    """For people, a sequence that is alone is no cluster.

    >>> clusters_counted(3, alone=2)
    '3 clusters and 2 sequences alone'
    """
    rest = {"alone": alone, "as noise": noise}
    *first, last = [
        counted(shared, "cluster"),
        *(f"{counted(count, 'sequence')} {kind}" for kind, count in rest.items() if count),
    ]
    return f"{', '.join(first)} and {last}" if first else last


def describe_bytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def describe_seconds(seconds: float) -> str:
    """Rounded as coarsely as an estimate deserves."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 90:
        return f"about {round(seconds / 5) * 5} seconds"
    if seconds < 5400:
        return f"about {round(seconds / 60)} minutes"
    return f"about {round(seconds / 3600)} hours"


UNSEEN = "\u2060"


def uncited(text: str) -> str:
    """Users' text for a methods paragraph, in which `[name]` would cite a paper."""
    return text.replace("[", f"[{UNSEEN}")


def without_accessions(text: str) -> str:
    """With each of UniProt's ids, such as sp|P02144|MYG_HUMAN, cut to its entry's name."""
    return re.sub(r"(?<!\S)(?:sp|tr)\|[^|\s]+\|(?=[^,\s])", "", text)
