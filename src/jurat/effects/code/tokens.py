"""Splits JavaScript, Ruby, Perl and PHP into tokens, well enough to tell code from strings and comments."""

import re
from functools import cache
from typing import NamedTuple

from jurat.shell.values import MARK

_STRING = r"""'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?|`(?:[^`\\$]++|\\.|\$\{(?:[^{}]++|\{[^{}]*+})*+}|\$)*+`?"""
_BLOCK_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_COMMENTS = {"javascript": rf"{_BLOCK_COMMENT}|\A#![^\n]*", "php": rf"{_BLOCK_COMMENT}|#[^\n]*|<\?php|\?>"}
_SUBSTITUTION = r"(?:s|tr|y)(?:(?P<by>[/|#!,@])(?:(?:\\.|(?!(?P=by)).)*+(?:(?P=by)|\Z)){2}|(?:\{[^}]*+}?){1,2})\w*"
_WORDS = r"[%q]w(?:\([^()]*\)|\[[^\[\]]*])"
_PATTERN = re.compile(r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+]){1,500}+/[a-z]*")
_OPERATOR = r"\.\.\.|[=!]==?|=[>~]|->|::|[?&]\.(?!\d)|&&|\|\|=?|\?\?=?|[<>+\-*.]=|\+\+|--|\S"
_SAME = {"===": "==", "!==": "!=", "&&": "and", "||": "or", "??": "or", "!": "not", "?.": ".", "&.": ".", "::": "."}
_SAME_IN_PERL = {"->": ".", ".": "+", ".=": "+=", "eq": "==", "ne": "!="}


class Token(NamedTuple):
    kind: str
    text: str
    starts_line: bool = False


@cache
def _scanner(language: str) -> re.Pattern[str]:
    comment = _COMMENTS.get(language, r"#[^\n]*|(?<![^\n])(?:=[a-z].*?(?:\n=(?:cut|end)|\Z)|__(?:END|DATA)__.*)")
    string = rf"\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|{_STRING}" if language == "python" else _STRING
    other = _SUBSTITUTION if language == "perl" else "(?!)"
    words = _WORDS if language in ("ruby", "perl") else "(?!)"
    name = r"[$@\\]*[^\W\d][\w$]*+" + (r"(?:[?!](?!=))?" if language == "ruby" else "") + r"|\$"
    return re.compile(
        rf"(?s)(?P<space>(?:\s++|{comment})*+)(?:(?P<string>{string})|(?P<other>{other}|{MARK})"
        rf"|(?P<words>{words})|(?P<name>{name})|(?P<number>\d\w*)|(?P<operator>{_OPERATOR})|\Z)"
    )


def tokenize(source: str, language: str) -> list[Token]:
    scanner, tokens, position = _scanner(language), [Token("operator", ";")], 0
    same = _SAME | _SAME_IN_PERL if language in ("perl", "php") else _SAME
    while (found := scanner.match(source, position)) and (kind := found.lastgroup or "space") != "space":
        text, position, last = found[kind], found.end(), tokens[-1]
        expects_value = last.text in ("return", "split", "if") or (last.kind == "operator" and last.text not in ")]}<")
        if text == "/" and expects_value and (pattern := _PATTERN.match(source, position - 1)):
            text, position = pattern[0], pattern.end()
            kind = "pattern" if text.endswith("/") else "other"
        elif text in same:
            kind, text = "operator", same[text]
        tokens.append(Token(kind, text.lstrip("\\") or text, "\n" in found["space"]))
    return tokens[1:]


def closers(tokens: list[Token]) -> dict[int, int]:
    """Where each round bracket is closed."""
    found, opened = {}, []
    for place, token in enumerate(tokens):
        if token.text == "(":
            opened.append(place)
        elif token.text == ")" and opened:
            found[opened.pop()] = place
    return found
