import json

import pytest
from click.testing import CliRunner

from jurat import gate
from jurat.cli.app import app
from jurat.journal import append


def stats(*args):
    result = CliRunner().invoke(app, ["stats", *args])
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def history():
    for verdict, mode, ms in (("allow", "enforce", 1), ("allow", "audit", 2), ("ask", "enforce", 9)):
        rules = ["git.discard"] if verdict == "ask" else []
        append("decision", {"verdict": verdict, "mode": mode, "ms": ms, "rules": rules}, project="/a")
    append("approval", {"approved": True}, project="/a")
    model = {"backend": "b", "model": "m", "questions": 2, "command": "check"}
    append("judgment", {**model, "requests": 1, "tokens": 300, "cost": 0.1, "ms": 80})
    append("judgment", {**model, "cached": True, "saved_tokens": 300, "saved_cost": 0.1, "cost": None, "ms": 1})


def test_decisions_are_counted(history):
    assert json.loads(stats("--json"))["decisions"] == {
        "total": 3,
        "verdicts": {"allow": 2, "pass": 0, "ask": 1, "deny": 0},
        "audit_only": 1,
        "prompts_saved": 1,
        "checkpoints": 0,
        "approved": 1,
        "declined": 0,
        "top_rules": [{"rule": "git.discard", "count": 1}],
        "latency_ms": {"median": 2, "p95": 9, "p99": 9, "max": 9},
    }


def test_judgments_are_counted(history):
    assert json.loads(stats("--json"))["judgments"] == {
        "calls": 2,
        "cached": 1,
        "questions": 4,
        "requests": 1,
        "tokens": 300,
        "cost": 0.1,
        "saved_tokens": 300,
        "saved_cost": 0.1,
        "latency_ms": {"median": 80, "p95": 80, "p99": 80, "max": 80},
        "models": [{"backend": "b", "model": "m", "calls": 2, "tokens": 300, "cost": 0.1}],
        "commands": [{"command": "check", "calls": 2, "cached": 1, "questions": 4, "tokens": 300, "cost": 0.1}],
    }


def test_usage_is_shown_by_command_and_by_model(project, judge_server):
    usage = {"input_tokens": 9_000, "output_tokens": 0, "cost": 0.25}
    answers = {"answer": {"type": "noul", "noul": 0.9}}
    judge_server.replies = [(200, {"model": "large", "answers": answers, "usage": usage})]
    CliRunner().invoke(app, ["check", "Is it?", "--text", "one", "--model", "large"])
    for _ in range(2):
        gate("some-tool sync")
    used = json.loads(stats("--json"))["judgments"]
    assert [(each["command"], each["calls"], each["cached"]) for each in used["commands"]] == [
        ("check", 1, 0),
        ("gate", 2, 1),
    ]
    assert sum(each["tokens"] for each in used["commands"]) == used["tokens"]
    lines = [" ".join(line.split()) for line in stats().splitlines()]
    assert {"check 1 9,000 $0.2500", "typesafe large 1 9,000 $0.2500"} < set(lines)


def test_the_report_has_a_bar_for_each_day(history):
    lines = [" ".join(line.split()) for line in stats("--days", "3").splitlines()]
    assert "Decisions 3 ··█" in lines
    assert "from the cache 1 saved 300 tokens and $0.1000" in lines
    assert "Judgments" not in stats("--project", "/a")
    assert max(map(len, stats("--days", "3000").splitlines())) <= 120


def test_an_empty_journal_says_so():
    assert "No decisions" in stats()
    assert json.loads(stats("--json"))["decisions"]["latency_ms"]["median"] is None
