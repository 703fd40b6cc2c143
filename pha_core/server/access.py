"""Whether the app serves one person or a room, which decides what visitors may ask of it."""

import ipaddress
import os
import socket
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from pha_core.embedding.catalogue import MODELS
from pha_core.embedding.loading import is_downloaded
from pha_core.errors import InputError, SettingsError
from pha_core.settings import Settings
from pha_core.wording import shorten

SHARED_VARIABLE = "PHA_SHARED"
OFFER_VARIABLE = "PHA_DATABASES"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def addresses_for_others(own_url: str, listening_on: str) -> list[str]:
    """The address of a page as others must type it, one for each network that can reach it."""
    url = urlsplit(own_url)
    if is_loopback(listening_on) or not is_loopback(url.hostname or ""):
        return [own_url]
    addresses = (each for interface in psutil.net_if_addrs().values() for each in interface)
    hosts = [a.address for a in addresses if a.family == socket.AF_INET]
    others = [f"{host}:{url.port or 80}" for host in hosts if not is_loopback(host)]
    return [url._replace(netloc=each).geturl() for each in others] or [own_url]


def prepared_models() -> list[str]:
    """The default and the listed models on this disk: a visitor cannot start other downloads."""
    return [name for name in MODELS if name == Settings.model or is_downloaded(name)]


def check_offered(settings: Settings) -> None:
    if settings.model not in prepared_models() or settings.device != Settings.device:
        raise SettingsError(
            f"This server offers only these models, on its own choice of device: "
            f"{', '.join(prepared_models())}."
        )


def existing_file(text: str) -> Path:
    """A path as people paste it, perhaps in quotes."""
    path = Path(os.path.expanduser(text.strip().strip("\"'")))  # noqa: PTH111  ~nobody is no error
    if not os.path.isfile(path):  # noqa: PTH113  nor is a name that is too long
        raise InputError(f"There is no file {shorten(str(path), 200)}.")
    return path.absolute()
