import pytest
from click.testing import CliRunner

from jurat.cli.app import app


def models(*args):
    return CliRunner().invoke(app, ["models", *args])


@pytest.mark.parametrize(
    ("backend", "path", "asked"),
    [
        ("ollama", "", "/v1/models"),
        ("openai", "/v1", "/v1/models"),
        ("vercel", "/typesafe", "/typesafe/v1/models"),
        ("openrouter", "/api/alpha/decisions", "/api/v1/models?output_modalities=decisions"),
    ],
)
def test_each_backend_is_asked_in_its_own_place(judge_server, configure, backend, path, asked):
    configure(f'[judge]\nbackend = "{backend}"\nurl = "{judge_server.url}{path}"\nkey_env = "TYPESAFE_API_KEY"')
    judge_server.replies = [(200, {"data": [{"id": "a/b", "name": "A title", "description": "Two\nlines\x1b[2J"}]})]
    first, second = models().stdout.splitlines()
    assert first.startswith("  a/b  Two lines") and "\x1b" not in first and "in use, but not listed" in second
    (request,) = judge_server.requests
    assert (request.path, request.raw, request.headers["authorization"]) == (asked, b"", "Bearer scripted-key")


@pytest.mark.parametrize(
    ("reply", "exit_code"),
    [((200, {"data": None}), 0), ((200, b"<html>"), 76), ((200, {"ok": 1}), 76), ((404, {}), 76), ((401, {}), 77)],
)
def test_an_empty_list_is_told_from_a_failure(judge_server, reply, exit_code):
    judge_server.replies = [reply]
    assert models().exit_code == exit_code


def test_backends_with_no_server():
    assert models().exit_code == 69
    assert models("--backend", "mock").stdout == "* mock\n"
