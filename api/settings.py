"""How a server is configured. Workers are separate processes, so all of it travels in the environment."""

import math
import os
import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import NamedTuple, Self

from platformdirs import user_data_path

DEFAULT_RATE_LIMIT = 1_000
DEFAULT_BACKUPS_KEPT = 14

Allowance = IPv4Network | IPv6Network | str  # a network, or a host's name


class BadSetting(Exception):
    pass


class Settings(NamedTuple):
    db: str
    admin_token: str | None = None
    rate_limit: float = DEFAULT_RATE_LIMIT
    backup_folder: str | None = None
    backups_kept: int = DEFAULT_BACKUPS_KEPT
    webhooks_allowed: tuple[Allowance, ...] = ()
    origins: tuple[str, ...] = ()
    log_level: str = "warning"

    @classmethod
    def from_environment(cls, db: str | None = None) -> Self:
        return cls(
            db=_with_a_home(db or os.environ.get("LEDGER_DB")) or str(_default_database()),
            admin_token=os.environ.get("LEDGER_ADMIN_TOKEN", "").strip() or None,
            rate_limit=_rate(os.environ.get("LEDGER_RATE_LIMIT") or str(DEFAULT_RATE_LIMIT)),
            backup_folder=_with_a_home(os.environ.get("LEDGER_BACKUP_DIR")) or None,
            backups_kept=_backups_kept(os.environ.get("LEDGER_BACKUPS_KEPT") or str(DEFAULT_BACKUPS_KEPT)),
            webhooks_allowed=tuple(map(_allowance, _listed("LEDGER_WEBHOOK_ALLOW"))),
            origins=allowed_origins(),
            log_level=_log_level(os.environ.get("LEDGER_LOG_LEVEL") or "warning"),
        )


def allowed_origins() -> tuple[str, ...]:
    return tuple(map(_origin, _listed("LEDGER_CORS_ORIGINS")))


def _default_database() -> Path:
    try:
        return user_data_path("campaign-ledger", appauthor=False, ensure_exists=True) / "ledger.db"
    except OSError as error:
        raise BadSetting(f"Cannot make the data folder {error.filename}: {error.strerror}. Give --db.") from None


def _log_level(text: str) -> str:
    if (level := text.strip().lower()) not in ("info", "warning", "error"):
        raise BadSetting(f"LEDGER_LOG_LEVEL is {text!r}. It must be info, warning or error.")
    return level


def _rate(text: str) -> float:
    try:
        rate = float(text)
    except ValueError:
        rate = -1
    if not 0 <= rate < math.inf:
        raise BadSetting(f"LEDGER_RATE_LIMIT is {text!r}. It must be requests a second, or 0 for no limit.")
    return rate


def _with_a_home(place: str | None) -> str | None:
    try:
        Path(place or "").expanduser()
    except RuntimeError:
        raise BadSetting(f"{place} starts with ~, but names no user's home folder.") from None
    return place


def _listed(variable: str) -> list[str]:
    return os.environ.get(variable, "").lower().replace(",", " ").split()


def _backups_kept(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text.strip()):
        raise BadSetting(f"LEDGER_BACKUPS_KEPT is {text!r}. It must be a whole number, or 0 for no automatic backups.")
    return int(text)


def _allowance(text: str) -> Allowance:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        if re.fullmatch(r"([a-z0-9_-]+\.)*[a-z][a-z0-9_-]*", text):
            return text
    raise BadSetting(
        f"LEDGER_WEBHOOK_ALLOW has {text!r}. It takes addresses, networks like 10.0.0.0/8, and host names."
    )


def _origin(text: str) -> str:
    """As a browser writes it: with no last slash, and no port that is its scheme's own."""
    parts = re.fullmatch(r"([a-z][a-z0-9+.-]*)://([a-z0-9._-]+|\[[0-9a-f:]+])(:[0-9]{1,5})?/?", text)
    if parts:
        scheme, host, port = parts.groups("")
        return f"{scheme}://{host}{'' if (scheme, port) in (('http', ':80'), ('https', ':443')) else port}"
    if text != "*":
        raise BadSetting(f"LEDGER_CORS_ORIGINS has {text!r}. It takes origins like https://tools.example:8443, or *.")
    return text
