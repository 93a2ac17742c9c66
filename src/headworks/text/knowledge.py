"""Domain knowledge kept in TOML files, which a user extends with files of the same name."""

import hashlib
import os
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from headworks.messages import HeadworksError

SETTING = "HEADWORKS_KNOWLEDGE"


def _users_files() -> list[Path]:
    folder = os.environ.get(SETTING)
    if folder and not Path(folder).is_dir():
        raise HeadworksError("error.knowledge", file=folder, cause="not a folder")
    return sorted(Path(folder).glob("*.toml")) if folder else []


def _extended(built_in: Any, users: Any) -> Any:
    """Tables merge, lists and word lists grow, and any other value is replaced."""
    if isinstance(built_in, dict) and isinstance(users, dict):
        return built_in | {key: _extended(built_in.get(key), value) for key, value in users.items()}
    if isinstance(built_in, list) and isinstance(users, list):
        return built_in + users
    if isinstance(built_in, str) and isinstance(users, list):
        return words(built_in) + users
    if isinstance(built_in, dict | list):
        raise ValueError(f"{users!r} should be a {'list' if isinstance(built_in, list) else 'table'}")
    return users


def built_in(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath("data", f"{name}.toml").read_text(encoding="utf-8"))


def load(package: str, name: str) -> dict[str, Any]:
    """A package's `data/NAME.toml`, with the user's additions."""
    knowledge = built_in(package, name)
    for file in _users_files():
        if file.stem == name:
            try:
                knowledge = _extended(knowledge, tomllib.loads(file.read_text(encoding="utf-8-sig")))
            except (OSError, ValueError) as error:
                raise HeadworksError("error.knowledge", file=file, cause=error) from error
    return knowledge


def fingerprint(package: str) -> str:
    """Changes whenever the package's knowledge or the user's does."""
    built_in = sorted((f for f in files(package).joinpath("data").iterdir() if f.name.endswith(".toml")), key=str)
    contents = b"".join(file.read_bytes().replace(b"\r", b"") for file in (*built_in, *_users_files()))
    return hashlib.sha256(contents).hexdigest()[:8]


def words(entry: str | list[str]) -> list[str]:
    """A word list, which a file gives as one string cut at "|" or as a list."""
    return entry.split("|") if isinstance(entry, str) else entry
