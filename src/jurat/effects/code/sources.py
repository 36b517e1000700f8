"""Finding, choosing and parsing the code to scan."""

import posixpath
import re
from functools import lru_cache

from jurat.effects.code.nodes import Node
from jurat.effects.code.scene import Scene
from jurat.effects.code.values import Value
from jurat.effects.scripts import is_generated
from jurat.shell.values import is_known

MAX_IMPORTED = 1 << 16
_DESTROYING = """rmtree remove unlink rimraf rm( rmsync rmdir rm_ recursive emptydir delete destroy drop truncate flush
    terminate system exec spawn subprocess kill"""
_TELLING = """.del purge .sync( write open dump copy rename move replace( _contents passthru ` eval env read stdin http
    fetch request query call sql fs .run( .sudo( firebase recreate reset("""
_SETTINGS_MODULE = r"/(settings|config|env)\.\w+$"
_IMPORTS = r"""(?m)^[ \t]*(?:from|import) ([\w.]+)(?: import \(?\s*(\w+))?|['"](\.\.?/[^'"\n]*)"""


def may_destroy(source: str) -> bool:
    return any(map(source.lower().__contains__, _DESTROYING.split()))


def may_matter(scene: Scene) -> bool:
    """Without one of these words, or a module of the project's, code has no call that the scan knows."""
    if scene.language == "ruby" and re.search(r"\bsh\b", scene.source):
        return True
    if may_destroy(scene.source) or any(map(scene.source.lower().__contains__, _TELLING.split())):
        return True
    imports = re.findall(_IMPORTS, scene.source)
    return any(own_module(scene, name) for top, part, path in imports for name in (top or path, f"{top}.{part}"))


def own_module(scene: Scene, name: str) -> tuple[str, str] | None:
    """The path and text of a file of the project's that the code imports, if it holds settings or could destroy."""
    folder = posixpath.dirname(scene.path)
    if scene.language == "python":
        starts = dict.fromkeys((folder, scene.call.cwd, f"{scene.call.cwd}/src"))
        paths = [f"{start}/{name.replace('.', '/')}.py" for start in starts]
    else:
        stem = posixpath.normpath(posixpath.join(folder, re.sub(r"\.[cm]?[jt]s$", "", name)))
        paths = [stem + end for end in (".js", ".ts", ".mjs", ".cjs")] if name.startswith(".") else []
    files = scene.call.files
    path = next((each for each in paths if is_known(each) and files.exists(each)), None)
    if not path or is_generated(scene.call, path):
        return None
    source = files.written.get(path) or files.disk.text(path, MAX_IMPORTED + 1) or ""
    matters = may_destroy(source) or re.search(_SETTINGS_MODULE, path)
    return (path, source) if len(source) <= MAX_IMPORTED and matters else None


def names_for(scene: Scene, path: str) -> dict[str, Value]:
    """What the language itself defines for the code in a file."""
    names: dict[str, Value] = {"__name__": "__main__", "$argv": (path, *scene.arguments)}
    names |= {"module": {}, "exports": {}} if scene.language == "javascript" else {}
    names |= dict.fromkeys(("ARGV", "@ARGV", "$ARGV", "@_"), scene.arguments)
    names |= dict.fromkeys(("__file__", "__filename", "__FILE__"), path)
    return names | dict.fromkeys(("__dirname", "__dir__", "__DIR__"), posixpath.dirname(path))


@lru_cache(maxsize=16)
def parse(source: str, language: str) -> Node:
    source = source.removeprefix("\ufeff")
    if language == "python":
        from jurat.effects.code.python_syntax import parse_python, reduce

        if tree := parse_python(source):
            return reduce(tree)
    from jurat.effects.code.loose_syntax import parse_loosely  # also for a Python that is newer than ours

    return parse_loosely(source, language)
