import json

import pytest
from scripted_judge import ScriptedJudge
from support import run_jurat

from jurat import gate
from jurat.config import load_config
from jurat.errors import ConfigError
from jurat.hosts.environment import needed_variables
from jurat.judgments import check

VALUE = "Token blue-heron"


@pytest.fixture
def team(judge_server, configure, monkeypatch):
    configure('[judge]\nheaders_env.X-Team = "MY_TEAM"')
    monkeypatch.setenv("MY_TEAM", VALUE)
    return judge_server


def test_a_header_goes_to_its_backend_alone(team):
    assert check("Is it?", "text").answer == "no"
    assert (team.requests[0].headers["x-team"], team.requests[0].headers["authorization"]) == (
        VALUE,
        "Bearer scripted-key",
    )
    with ScriptedJudge() as other:
        check("Is it?", "text", backend=other.url)
    assert "x-team" not in other.requests[0].headers
    assert "MY_TEAM" in needed_variables()


def test_its_value_is_never_shown_or_recorded(project, team):
    team.replies = [(403, {"detail": "blue-heron is no team"}, {"x-request-id": VALUE})]
    reason = gate("some-tool sync", live=True).reason
    assert "[header] is no team" in reason
    shown = reason + run_jurat("audit", "export").stdout + run_jurat("config").stdout
    assert "MY_TEAM" in shown and "heron" not in shown


@pytest.mark.parametrize("value", ["", "heron\r\nHost: other", "héron"])
def test_nothing_is_sent_without_a_good_value(team, monkeypatch, value):
    monkeypatch.setenv("MY_TEAM", value)
    answer = check("Is it?", "text")
    assert (answer.error.exit_code, team.requests) == (77, [])
    assert "X-Team" in answer.detail and "ron" not in answer.detail


@pytest.mark.parametrize("entry", ['authorization = "A"', 'Content-Length = "A"', '"X Y" = "A"', f'X = "{VALUE}"'])
def test_a_bad_entry_is_refused_and_not_repeated(configure, entry):
    configure(f"[judge.headers_env]\n{entry}")
    with pytest.raises(ConfigError, match="headers_env") as raised:
        load_config()
    assert "heron" not in str(raised.value)


def test_a_project_cannot_add_a_header(project, judge_server):
    project.write({".jurat.toml": '[judge]\nheaders_env.X-Home = "HOME"'})
    gate("some-tool sync")
    assert "x-home" not in judge_server.requests[0].headers
    assert json.loads(run_jurat("config", "--json").stdout)["ignored"] == ["judge.headers_env"]
