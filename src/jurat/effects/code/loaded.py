"""Code that a tool loads, and that no command names: a suite's files, and a tool's config.

Such code is run all day and is nearly always harmless, so only what is known exactly is taken from it.
"""

from collections.abc import Sequence
from contextlib import suppress

from jurat.effects.call import Call
from jurat.effects.code.nodes import Node
from jurat.effects.code.scene import Scene
from jurat.effects.code.sources import parse
from jurat.effects.code.values import Value, is_a
from jurat.effects.code.walk import Function, Walk
from jurat.effects.model import Delete
from jurat.effects.site import Site
from jurat.shell.syntax import NotUnderstoodError

_LANGUAGES = {"py": "python", "rb": "ruby"}


class _WholeWalk(Walk):
    """Goes into every function that a file defines at its top, since the tool may call any."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.settings: dict[str, Value] = {}  # by the keys that lead to them, as `.output.path`
        self._keys = ""

    def run_all(self) -> None:
        with suppress(NotUnderstoodError, RecursionError):
            self.run(parse(self.scene.source, self.scene.language))
            self._call_members(dict(self.scope), depth=2)

    def _call_members(self, owner: dict[str, Value], depth: int) -> None:
        for member in list(owner.values()):
            if isinstance(member, Function) and not member.results:
                self.leaving = ""
                self.apply(member, [], {}, owner)
            elif is_a(member, dict) and depth and not any(member is each for each in self.modules.values()):
                self._call_members(member, depth - 1)

    def _pair(self, node: Node) -> Value:
        outer = self._keys
        self._keys = f"{outer}.{node.name}"
        value = self.settings[self._keys] = super()._pair(node)
        self._keys = outer
        return value


def exact_deletes(call: Call, path: str, source: str) -> list[Delete]:
    effects = _walked(call, path, source).scene.call.site.effects.values()
    return [each for each in effects if isinstance(each, Delete) and each.basis == "exact"]


def settings_in(call: Call, path: str, source: str) -> dict[str, Value]:
    return _walked(call, path, source).settings


def _walked(call: Call, path: str, source: str) -> _WholeWalk:
    """It runs on a site of its own, so that none of its effects count unless they are picked out."""

    def is_skipped(argv: Sequence[str]) -> bool:
        return argv[0] != "rm"

    site = Site(call.site.world._replace(is_trusted=is_skipped, on_send=lambda host: None), call.unknowns)
    site.files.written |= call.files.written
    inner = Call(site, call.argv, call.state, "", call.assigned)
    walk = _WholeWalk(Scene(inner, _LANGUAGES.get(path.rpartition(".")[2], "javascript"), source, path, ()))
    walk.run_all()
    return walk
