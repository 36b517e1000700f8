"""Reads the user's config, then lets the project's tighten it."""

import os
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from jurat import locations
from jurat.config.schema import Config
from jurat.config.typed import convert
from jurat.errors import ConfigError

MAX_BYTES = 1 << 20


class Loaded(NamedTuple):
    config: Config
    origins: dict[str, str]  # dotted key to the files that set it
    ignored: tuple[str, ...]  # keys of the project's file that would not tighten


def load_config(project: str | None = None) -> Config:
    """The effective settings in the folder `project`, or the user's own with no project."""
    return load_with_origins(project).config


def load_with_origins(project: str | None = None) -> Loaded:
    path = locations.user_config()
    config, keys = _read(path)
    user = Loaded(config, dict.fromkeys(keys, path), ())
    return user if project is None else _tighten(user, os.path.join(project, locations.PROJECT_CONFIG))


def _tighten(user: Loaded, path: str) -> Loaded:
    project, keys = _read(path)
    if not keys:
        return user
    config, origins, ignored = user.config, dict(user.origins), []
    tightest = config.tightened(project)
    for key in keys:
        own, wanted = attrgetter(key)(config), attrgetter(key)(project)
        value, adds_up = tightest.get(key, own), isinstance(own, tuple)
        if value != own:
            config = _replaced(config, key, value)
            origins[key] = f"{origins[key]}, {path}" if adds_up and key in origins else path
        if key not in tightest or (value != wanted and not adds_up):
            ignored.append(key)
    ignored += ["rules with the verdict pass"] * any(rule.verdict == "pass" for rule in project.rules)
    return Loaded(config, origins, tuple(ignored))


def _replaced(section: Any, key: str, value: Any) -> Any:
    name, _, rest = key.partition(".")
    return section._replace(**{name: _replaced(getattr(section, name), rest, value) if rest else value})


def _read(path: str) -> tuple[Config, tuple[str, ...]]:
    try:
        if not os.path.exists(path):
            return Config(), ()
        if not os.path.isfile(path) or os.path.getsize(path) > MAX_BYTES:
            raise ValueError("it is not a file of at most 1 MiB")
        with open(path, encoding="utf-8-sig") as file:
            return parse_config(file.read())
    except (OSError, ValueError, RecursionError) as error:
        raise ConfigError(f"cannot use {path}: {error}", "correct or remove the file") from error


@lru_cache(maxsize=8)
def parse_config(text: str) -> tuple[Config, tuple[str, ...]]:
    """The settings, and the dotted keys that `text` gives. Raises ValueError."""
    import tomllib

    table = tomllib.loads(text)
    config: Config = convert(table, Config)
    for index, rule in enumerate(config.rules):
        if bool(rule.command.strip()) == bool(rule.path):
            raise ValueError(f"`rules[{index}]` must have either `command` or `path`")
        if rule.path and rule.verdict == "pass":
            raise ValueError(f"`rules[{index}]` cannot pass a path: list it in `writable_paths`")
    config.judge.check_headers()
    return config, tuple(_dotted_keys(table, config))


def _dotted_keys(table: dict[str, Any], section: Any, prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        if hasattr(inner := getattr(section, key), "_fields"):
            yield from _dotted_keys(value, inner, f"{prefix}{key}.")
        else:
            yield prefix + key
