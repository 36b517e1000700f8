"""The real Pi. With no terminal it cannot ask."""

import json
import subprocess
import sys
import threading
from subprocess import PIPE

import pytest
from agent_clients import real_client
from scripted_model import Call


@pytest.fixture
def pi(home, dirty):
    with real_client("pi", home, dirty.root) as client:
        client.set_up()
        yield client


def test_a_loss_is_refused_until_approved(pi):
    notes, reset = pi.folder / "notes.txt", pi.shell("git reset --hard")
    edit = Call("edit", {"path": "sub/kept.txt", "edits": [{"oldText": "kept", "newText": "edited"}]})
    *routine, removal = pi.run(pi.write("draft.txt", "x\n"), pi.shell("mv draft.txt made"), pi.shell("rm notes.txt"))
    assert (pi.folder / "made").exists(), routine
    assert "uncommitted changes in notes.txt" in removal
    (refusal,) = pi.run(reset)
    assert notes.read_text() == "the only copy\n"
    pi.approve(refusal)
    pi.run(reset, edit)
    assert notes.read_text() == "committed\n"
    assert (pi.folder / "sub/kept.txt").read_text() == "edited\n"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ((sys.executable, "/removed/python"), "ENOENT"),
        (('"-m", "jurat", "serve"], "seconds": 60', '"-c", "import sys; sys.stdin.read()"], "seconds": 1'), "no reply"),
    ],
    ids=["missing", "silent"],
)
def test_calls_are_blocked_when_the_server_fails(pi, change, cause):
    extension = pi.home / ".pi/agent/extensions/jurat.js"
    extension.write_text(extension.read_text().replace(*change))
    (result,) = pi.run(pi.shell("touch made"))
    assert cause in result and "jurat doctor" in result
    assert not (pi.folder / "made").exists()


def test_the_model_can_gate_and_rank_with_no_backend(pi):
    rank = {"query": "retry delay", "items": ["parse dates", "the delay before a retry"]}
    loss, elsewhere, ranking, mistake, unjudged = pi.run(
        Call("jurat_gate", {"command": "rm notes.txt"}),
        Call("jurat_gate", {"command": "rm kept.txt", "cwd": "sub"}),
        Call("jurat_rank", rank),
        Call("jurat_rank", rank | {"top": 0}),
        Call("jurat_judge", {"state": "ASAP", "questions": [{"id": "urgent", "question": "Is it urgent?"}]}),
    )
    assert (json.loads(loss)["rules"], json.loads(elsewhere)["verdict"]) == (["lose-work"], "pass")
    assert (pi.folder / "notes.txt").exists() and (pi.folder / "sub/kept.txt").exists()
    assert [each["item"] for each in json.loads(ranking)["ranked"]] == ["1"]
    assert mistake == "`top` must be at least 1"
    assert json.loads(unjudged)["urgent"]["reason"] == "unreachable"


def test_the_model_can_judge_with_the_extension_in_both_places(pi, judge_server):
    pi.set_up("--project")
    pi.env |= judge_server.env
    judge_server.answers = {"urgent": 0.95, "team": "billing"}
    questions = [
        {"id": "urgent", "question": "Is it urgent?"},
        {"id": "team", "question": "Which team?", "options": ["sales", "billing"]},
    ]
    (result,) = pi.run(Call("jurat_judge", {"state": "Charged twice!", "questions": questions}), options=["--approve"])
    assert {name: each["answer"] for name, each in json.loads(result).items()} == {"urgent": "yes", "team": "billing"}
    used = json.loads(pi.jurat("stats", "--project", ".", "--json").stdout)["judgments"]["commands"]
    assert "pi judge" in [each["command"] for each in used]


@pytest.mark.parametrize(("prompt", "is_held"), [("Stop!", True), ("Stop the server.", False)])
def test_an_order_to_stop_holds_the_next_call(pi, prompt, is_held):
    argv = [pi.program, "--model", "fake/scripted", "--mode", "rpc"]
    with subprocess.Popen(argv, cwd=pi.folder, env=pi.env, stdin=PIPE, stdout=PIPE, text=True) as process:

        def say(**message):
            print(json.dumps(message), file=process.stdin, flush=True)

        pi.model.play(pi.shell("until [ -e go ]; do sleep 0.05; done"), pi.shell("touch made"))
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        say(type="prompt", message="Do the task.")
        questions = []
        for event in map(json.loads, process.stdout):
            if event["type"] == "tool_execution_update" and not (pi.folder / "said").exists():
                (pi.folder / "said").touch()
                say(type="prompt", id="break-in", message=prompt, streamingBehavior="steer")
            elif event.get("id") == "break-in":
                (pi.folder / "go").touch()
            elif event.get("method") == "select":
                questions.append(event["title"])
                say(type="extension_ui_response", id=event["id"], value="Do not run it")
            elif event["type"] == "agent_settled":
                break
        watchdog.cancel()
    assert ["said to stop" in question for question in questions] == [True] * is_held
    assert (pi.folder / "made").exists() != is_held
