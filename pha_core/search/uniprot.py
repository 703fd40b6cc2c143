"""Sequences from UniProt's REST service. Nothing else in a search uses the network.

As UniProt asks: pages of 500, each named by the `Link` header of the one before, and five more
tries, ever further apart, after a failure on its side.
"""

import gzip
import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode, urljoin, urlsplit

from pha_core import limits
from pha_core.errors import FetchError, InputError, LimitError, warn_caller
from pha_core.formats import parse_sequences
from pha_core.formats.disk import check_writable, writing_to
from pha_core.progress import report
from pha_core.types.sequences import Sequences
from pha_core.version import __version__
from pha_core.wording import listing, naming, shorten

if TYPE_CHECKING:
    from requests import Response, Session

ADDRESS_VARIABLE = "PHA_UNIPROT_URL"
SWISS_PROT = "swissprot"
MOST_ACCESSIONS = 500
_ADDRESS = "https://rest.uniprot.org"
_ACCESSION = re.compile(
    r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?", re.ASCII
)
_PROTEOME = re.compile(r"UP\d{9}", re.ASCII)
_PAGE_SIZE, _RETRIES, _MOST_REDIRECTS = 500, 5, 5
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS, _TIMEOUT_SECONDS = 0.25, 120, (10, 60)
_PASSING = {429, 500, 502, 503, 504}
_GONE = {404, 410}


@dataclass(frozen=True)
class Download:
    """`release` is UniProt's, such as 2025_01, or empty if it named none."""

    path: Path
    count: int
    release: str


def accessions_in(text: str) -> list[str]:
    """The text's accessions, if it holds nothing else.

    >>> accessions_in("p02144, P69905"), accessions_in("MGLSDGEW")
    (['P02144', 'P69905'], [])
    """
    words = _words(text)
    return words if all(map(_ACCESSION.fullmatch, words)) else []


def fetch_uniprot(accessions: str | Iterable[str]) -> Sequences:
    """The sequences of these accessions, in their order. Only the accessions are sent.

    Notices name those that UniProt lacks, and those that it has replaced by others.

    >>> fetch_uniprot("P02144 P69905").ids  # doctest: +SKIP
    ('sp|P02144|MYG_HUMAN', 'sp|P69905|HBA_HUMAN')
    """
    wanted = _words(accessions if isinstance(accessions, str) else " ".join(accessions))
    if wrong := [each for each in wanted if not _ACCESSION.fullmatch(each)]:
        raise InputError(f"These are no UniProt accessions, such as P02144: {listing(wrong)}.")
    if not 0 < len(wanted) <= MOST_ACCESSIONS:
        raise InputError(f"Give from 1 to {MOST_ACCESSIONS} accessions.")
    texts, absent, moved = dict[str, None](), list[str](), list[str]()
    with _session() as session:
        for done, accession in enumerate(wanted):
            report("Fetching from UniProt", done, len(wanted))
            answer = _get(session, f"{_address()}/uniprotkb/{accession}?format=fasta")
            # A deleted entry is answered with an empty text.
            if answer.status_code in _GONE or not (text := _fasta(answer).decode(errors="replace")):
                absent.append(accession)
                continue
            texts[text] = None
            if f"|{accession}|" not in text:
                moved.append(accession)
    if not texts:
        raise InputError(f"UniProt has no sequence for {listing(absent)}.")
    found = parse_sequences("".join(texts), protein=True)
    remarks = {"UniProt has no sequence for ": absent, "UniProt gave newer entries for ": moved}
    notices = [naming(start, names) for start, names in remarks.items() if names]
    warn_caller(notices)
    return replace(found, notices=(*found.notices, *notices))


def collection_named(text: str) -> str:
    """`SWISS_PROT`, or a proteome's identifier in capitals."""
    name = text.strip().upper()
    if name.replace("-", "").lower() == SWISS_PROT:
        return SWISS_PROT
    if not _PROTEOME.fullmatch(name):
        raise InputError(
            f"{shorten(text)!r} is no proteome identifier. One is UP and nine digits, such as "
            "UP000000625 for Escherichia coli K-12; they are listed at uniprot.org/proteomes."
        )
    return name


def download_uniprot(collection: str, path: str | PathLike[str]) -> Download:
    """Save "swissprot", or a proteome such as "UP000000625", as FASTA: whole or not at all.

    A name that ends in `.gz` is compressed.

    >>> download_uniprot("UP000000625", "ecoli.fa.gz").path.name  # doctest: +SKIP
    'ecoli.fa.gz'
    """
    name, path = collection_named(collection), Path(path).expanduser()
    query = "reviewed:true" if name == SWISS_PROT else f"proteome:{name}"
    check_writable(path)
    count, total, releases = 0, 0, set[str]()
    with writing_to(path) as partial, _session() as session:
        try:
            with partial.open("xb") as file:
                for page in _pages(session, query):
                    total = total or _total(page)
                    text = _fasta(page)
                    count += (b"\n" + text).count(b"\n>")
                    if max(count, total) > limits.MAX_DATABASE_SEQUENCES:
                        raise LimitError(f"{name} has more sequences than a database can hold.")
                    releases.add(_header(page, "x-uniprot-release", "x-release-number"))
                    file.write(gzip.compress(text, 3, mtime=0) if path.suffix == ".gz" else text)
                    report("Downloading sequences", count, total)
            if not count:
                raise InputError(f"UniProt has no sequences for {name}. Check the identifier.")
            if count < total or len(releases) > 1:
                raise FetchError(
                    f"UniProt sent {count:,} of {total:,} sequences, or changed its release "
                    "meanwhile. Nothing was saved: try again."
                )
            partial.replace(path.resolve())
        finally:
            partial.unlink(missing_ok=True)
    return Download(path, count, releases.pop())


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"[^\s,;]+", text.upper())))


def _address() -> str:
    return (os.environ.get(ADDRESS_VARIABLE) or _ADDRESS).rstrip("/")


def _session() -> "Session":
    from requests import Session

    session = Session()
    session.headers["User-Agent"] = f"PHA/{__version__}"
    return session


def _pages(session: "Session", query: str) -> Iterator["Response"]:
    parameters = urlencode({"query": query, "format": "fasta", "size": _PAGE_SIZE})
    url, seen = f"{_address()}/uniprotkb/search?{parameters}", set[str]()
    while url not in seen:
        seen.add(url)
        yield (page := _get(session, url))
        if "next" not in page.links:
            return
        url = urljoin(url, page.links["next"]["url"])
    raise FetchError("UniProt's pages run in a circle. Try again later.")


def _get(session: "Session", url: str) -> "Response":
    """An entry that was merged into another redirects to it. No other server is asked."""
    for _ in range(_MOST_REDIRECTS):
        if urlsplit(url)[:2] != urlsplit(_address())[:2]:
            raise FetchError(f"UniProt pointed to another server, {shorten(urlsplit(url).netloc)}.")
        if not (answer := _with_retries(session, url)).is_redirect:
            return answer
        url = urljoin(url, answer.headers["location"])
    raise FetchError("UniProt's redirections do not end. Try again later.")


def _with_retries(session: "Session", url: str) -> "Response":
    from requests import RequestException

    for attempt in range(_RETRIES + 1):
        wait = _FIRST_WAIT_SECONDS * 2**attempt
        try:
            answer = session.get(
                url,
                timeout=_TIMEOUT_SECONDS,
                allow_redirects=False,
                headers={"Accept": "text/plain; format=fasta"},
            )
        except RequestException:
            problem = "cannot be reached, or broke off. Check your connection"
        else:
            if answer.status_code not in _PASSING:
                return answer
            problem = f"is busy or being updated (status {answer.status_code}). Try again later"
            if (asked := answer.headers.get("retry-after", "")).isdecimal():
                wait = max(wait, float(asked))
        if attempt == _RETRIES or wait > _LONGEST_WAIT_SECONDS:
            break
        until = time.monotonic() + wait
        while (left := until - time.monotonic()) > 0:
            report("Waiting to ask UniProt again")
            time.sleep(min(left, 0.25))
    raise FetchError(f"UniProt {problem}.")


def _fasta(answer: "Response") -> bytes:
    if not answer.ok:
        try:
            reason = " ".join(answer.json()["messages"])
        except (ValueError, KeyError, TypeError):
            reason = answer.reason
        raise FetchError(f"UniProt refused (status {answer.status_code}): {shorten(reason, 200)}")
    text = answer.content.strip()
    if text and not text.startswith(b">"):
        raise FetchError("The answer is not FASTA. Does this network want you to sign in first?")
    return text + b"\n" if text else b""


def _header(answer: "Response", *names: str) -> str:
    """UniProt's manual gives two names for each."""
    return next((answer.headers[name] for name in names if name in answer.headers), "")


def _total(answer: "Response") -> int:
    total = _header(answer, "x-total-results", "x-total-records")
    return int(total) if total.isdecimal() else 0
