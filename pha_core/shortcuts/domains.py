"""From sequences to their domains."""

from pha_core.curation.domains.finding import domains_of
from pha_core.curation.domains.result import Domains
from pha_core.pairs.matches import MAX_EVALUE
from pha_core.settings import Precision, Settings
from pha_core.shortcuts.arguments import Unaligned, as_sequences


def find_domains(
    sequences: Unaligned,
    *,
    max_evalue: float = MAX_EVALUE,
    model: str = Settings.model,
    device: str = Settings.device,
    precision: Precision = Settings.precision,
) -> Domains:
    """The regions that sequences share or repeat, in whatever order.

    >>> from pha_core import make_sequences, open_example
    >>> g, c = (open_example(name).sequences.residues for name in ("globins", "cytochromes"))
    >>> chains = make_sequences({"a": g[0] + c[0], "b": c[1] + g[1], "c": g[2]})
    >>> domains = find_domains(chains, model="8M")
    >>> domains.orders
    {'a': (1, 2), 'b': (2, 1), 'c': (1,)}
    >>> len(domains.cut(1))
    3
    """
    settings = Settings(model=model, device=device, precision=precision)
    return domains_of(as_sequences(sequences), settings, max_evalue)
