r"""Dotted paths into a sheet, such as `health.endurance.current`. `\.` is a dot within a name."""

import re
from functools import lru_cache
from typing import Any

Path = tuple[str, ...]


def split_path(field: str) -> Path:
    parts = [""]
    for piece in re.findall(r"\\[.\\]|.", field, re.DOTALL):
        if piece == ".":
            parts.append("")
        else:
            parts[-1] += piece[-1]
    return tuple(parts)


@lru_cache(maxsize=1024)
def join_path(path: Path) -> str:
    return ".".join(part.replace("\\", "\\\\").replace(".", "\\.") for part in path)


def value_at(value: Any, path: Path) -> Any:
    """None where the path leads nowhere."""
    for part in path:
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(part) if isinstance(value, dict) else None
    return value


def leaves(sheet: dict[str, Any], *within: str) -> dict[str, Any]:
    """Each value of a sheet, by its dotted path."""
    found: dict[str, Any] = {}
    for key, value in sheet.items():
        found |= leaves(value, *within, key) if isinstance(value, dict) else {join_path((*within, key)): value}
    return found
