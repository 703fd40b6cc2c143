"""Whether the app serves one person or a room, which decides what visitors may ask of it."""

import ipaddress

from pha_core.embedding.catalogue import MODELS
from pha_core.embedding.loading import is_downloaded
from pha_core.settings import Settings

SHARED_VARIABLE = "PHA_SHARED"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def prepared_models() -> list[str]:
    """The default and the listed models on this disk: a visitor cannot start other downloads."""
    return [name for name in MODELS if name == Settings.model or is_downloaded(name)]
