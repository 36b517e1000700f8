"""One module for each agent: its payloads to events, decisions to its replies, and how it is wired up."""

import os
import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple, Protocol, cast

from jurat.errors import InputError

HOSTS = ("claude", "codex", "pi", "opencode", "gemini", "antigravity", "cursor", "copilot")
Payload = Mapping[str, Any]
NO_OPINION = "{}"


class Wired(NamedTuple):
    changed: Sequence[str]  # files
    notes: Sequence[str] = ()  # what else the user should know


class Host(Protocol):
    TITLE: str
    PROGRAMS: tuple[str, ...]

    def answer(self, payload: Payload) -> str:
        """The reply to one hook event. It may raise on a payload that makes no sense."""

    def refusal(self, cause: Exception | str) -> str:
        """The reply when a payload could not be judged."""

    def home(self) -> str:
        """The folder of the agent's own settings."""

    def hooks_file(self, project: str | None) -> str:
        """Where jurat's hooks go, for the user or for one project."""

    def install(self, project: str | None, *, remove: bool, dry_run: bool) -> Wired:
        """Wires jurat in for the user, or for one project."""


def load_host(name: str) -> Host:
    if name not in HOSTS:
        raise InputError(f"`{name}` is not a host that jurat knows", f"use one of: {', '.join(HOSTS)}")
    return cast(Host, import_module(f"{__name__}.{name}"))


def is_installed(name: str) -> bool:
    from shutil import which

    host = load_host(name)
    return os.path.isdir(host.home()) or any(map(which, host.PROGRAMS))


def wired_scopes(name: str, project: str) -> list[str | None]:
    """Where the host's hooks file names jurat: None for the user's, and `project` for that one's."""
    from jurat.hosts.editing import read_text

    scopes = {load_host(name).hooks_file(scope): scope for scope in (project, None)}
    ours = r""""server"\s*:\s*"jurat"|jurat'? hook \w|const JURAT = """
    return [scope for path, scope in reversed(scopes.items()) if re.search(ours, read_text(path) or "")]
