"""Coverage-guided fuzzing of jurat's own readers, with atheris. Inputs are only judged or parsed, never run.

    python fuzz/run.py TARGET [-max_total_time=600]

The seeds are the strings in jurat's own tests. A finding is written to the working directory; keep it as a test.
"""

import ast
import json
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import atheris

TESTS = Path(__file__).resolve().parent.parent / "tests"


def shell(text):
    """No fault, and no `allow` for text that did not parse."""
    import jurat
    from jurat.shell.parser import parse
    from jurat.shell.syntax import NotUnderstoodError

    decision = jurat.gate(text, cwd=os.environ["HOME"] + "/project")
    assert "jurat failed with" not in decision.reason, decision.reason
    try:
        parse(text)
    except NotUnderstoodError:
        assert decision.verdict in ("ask", "deny")


def patch(text):
    from jurat.effects.patches import calls_in
    from jurat.errors import InputError
    from jurat.recipes.review import review_patch

    for read in (calls_in, review_patch):
        with suppress(InputError):
            read(text)


def redactor(text):
    """Lines keep their numbers, and no certain secret is left."""
    from jurat.secrets import find_secrets, redact

    hidden = redact(text)
    assert hidden.count("\n") == text.count("\n")
    assert all(
        text[start:end] not in hidden or text.count(text[start:end]) > 1
        for _, start, end, certain in find_secrets(text)
        if certain
    )


def transcript(text):
    """Random bytes are seldom JSON, so the input also chooses rows made of the words that the readers look for."""
    from jurat.errors import InputError
    from jurat.recipes.compact import compact

    words, choices = transcript_words(), iter(map(ord, text))

    def value(depth):
        shape, word = next(choices, 0) % 8, words[next(choices, 0) % len(words)]
        if shape < 5 or depth > 4:
            return word if shape < 4 else (None, True, -1, 2, "/")[len(word) % 5]
        return [value(depth + 1)] if shape == 5 else table(depth + 1)

    def table(depth):
        return {words[next(choices, 0) % len(words)]: value(depth) for _ in range(next(choices, 0) % 5)}

    first = ({"sessionId": "one"}, {"type": "session", "cwd": "/"}, {"type": "session_meta", "payload": {}})
    rows = [first[next(choices, 0) % 3], *({"type": value(9)} | table(0) for _ in range(4))]
    (path := Path(os.environ["HOME"], "session.jsonl")).write_text("\n".join([*map(json.dumps, rows), text]))
    with suppress(InputError):
        compact(str(path), 200)


@cache
def transcript_words():
    return sorted(filter(str.isidentifier, strings_in((TESTS.parent / "src/jurat/transcripts").glob("*.py"))))


def strings_in(files):
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


TARGETS = {
    "transcript": (transcript, ()),
    "shell": (shell, ("shell", "effects", "policy")),
    "patch": (patch, ("recipes/review", "hosts")),
    "redactor": (redactor, ("secrets",)),
}


def write_seeds(folders, corpus):
    texts = strings_in(file for folder in folders for file in (TESTS / folder).glob("*.py"))
    rows = (line.split(maxsplit=1) for text in texts for line in text.splitlines())
    texts |= {row[-1].replace("⏎", "\n") for row in rows if row and row[0] in ("allow", "pass", "ask", "deny")}
    for number, text in enumerate(sorted(texts)):
        (corpus / str(number)).write_bytes(text.encode(errors="replace"))


def main():
    target, folders = TARGETS[sys.argv[1]]
    sys.path.append(str(TESTS))
    from gate_cases import fill_with_work
    from support import Project

    with tempfile.TemporaryDirectory() as scratch:
        kept = {"PATH": os.environ["PATH"], "HOME": f"{scratch}/home"}
        os.environ.clear()
        os.environ.update(kept)
        fill_with_work(Project(Path(scratch, "home/project")))
        (corpus := Path(scratch, "corpus")).mkdir()
        write_seeds(folders, corpus)
        with atheris.instrument_imports(include=["jurat"]):  # jurat imports its modules as it needs them
            atheris.Setup(
                [sys.argv[0], str(corpus), "-max_len=1024", "-timeout=20", *sys.argv[2:]],
                lambda data: target(data.decode("latin-1" if target is transcript else "utf-8", "replace")),
            )
            atheris.Fuzz()


if __name__ == "__main__":
    main()
