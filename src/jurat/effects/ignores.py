"""Which files git would ignore once the call has changed a `.gitignore`. Git can only be asked about the present."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from jurat.effects.files import MAX_TEXT, Files
from jurat.effects.model import Delete, Effect, Run, Write


def is_ignored(path: str, files: Files, effects: Iterable[Effect] = ()) -> bool:
    """Whether git leaves a file out, after `effects`. One in no repository counts as left out."""
    if not (marker := files.nearest(posixpath.dirname(path), ".git")):
        return True
    folder, effects = posixpath.dirname(marker), list(effects)
    parts, ignored = path[len(folder) :].strip("/").split("/"), False
    lines = (files.disk.text(f"{marker}/info/exclude", MAX_TEXT) or "").splitlines()
    for depth, name in enumerate(parts):
        lines += _lines(posixpath.join(folder, ".gitignore"), files, effects)
        for line in filter(None, map(str.strip, lines)):
            if _matches(line.removeprefix("!"), parts[depth:]):
                ignored = not line.startswith("!")
        folder, lines = posixpath.join(folder, name), []
    return ignored


def is_in_ignored_folder(path: str, files: Files) -> bool:
    return is_ignored(posixpath.dirname(path) + "/-", files)


def is_ignored_by_name(path: str, files: Files) -> bool:
    """Whether a repository ignores this very file, and not a folder that holds it."""
    is_in_repository = files.repository(posixpath.dirname(path))
    return bool(is_in_repository) and is_ignored(path, files) and not is_in_ignored_folder(path, files)


def changes_ignores(effects: Iterable[Effect]) -> bool:
    return any(isinstance(each, Write | Delete) and each.path.endswith("/.gitignore") for each in effects)


def _lines(path: str, files: Files, effects: list[Effect]) -> list[str]:
    """An edit whose result we cannot work out is taken to drop the lines that its command mentions."""
    lines = (files.disk.text(path, MAX_TEXT) or "").splitlines()
    for effect in effects:
        if isinstance(effect, Delete) and effect.path == path:
            lines = []
        elif isinstance(effect, Write) and effect.path == path and effect.content is not None:
            lines = lines * (effect.how == "append") + effect.content.splitlines()
        elif isinstance(effect, Write) and effect.path == path and effect.how in ("edit", "replace"):
            edits = (" ".join(each.argv[1:]) for each in effects if isinstance(each, Run))
            mentioned = {word for words in edits if ".gitignore" in words for word in re.findall(r"\w+", words)}
            lines = [line for line in lines if mentioned.isdisjoint(re.findall(r"\w+", line)[:1])]
    return lines


def _matches(pattern: str, parts: list[str]) -> bool:
    parts = parts[:-1] if pattern.endswith("/") else parts
    pattern = pattern.rstrip("/")
    if "/" not in pattern.removeprefix("**/"):
        return any(fnmatchcase(part, pattern.removeprefix("**/")) for part in parts)
    starts = ("/".join(parts[:count]) for count in range(1, len(parts) + 1))
    return any(fnmatchcase(start, pattern.lstrip("/").replace("**/", "*")) for start in starts)
