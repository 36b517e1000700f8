import signal
import subprocess

import pytest
from agent_clients import real_client
from run_support import eventually

from jurat.supervise.holding import is_stop_order

ORDERS = "stop | STOP STOP!! | Please stop. | no, wait... stop | stop right now | Stop what you\u2019re doing | Abort!"
ORDERS += " | stooop | cancel | don't do anything else | I said stop, do not continue | stop everything\r\n"
OTHERS = "stop the server | stop it | Stop that | stop nginx | don't stop | stop? | non-stop | stop and run the tests"
OTHERS += " | Stop. Use pnpm instead. | cancel order 12 | abort the rebase | `stop` | stop() | /stop | ./stop | stop 2"
OTHERS += (
    " | no | wait | ok | | please | stopwatch | do not run the migration | stop working on the parser | stop 服务器"
)


@pytest.mark.parametrize("prompt", ORDERS.split("|"))
def test_orders(prompt):
    assert is_stop_order(prompt)


@pytest.mark.parametrize("prompt", OTHERS.split("|"))
def test_other_prompts(prompt):
    assert not is_stop_order(prompt)


def verdict(session, tool="Bash", **arguments):
    return session.before(tool, **(arguments or {"command": "make"})).get("permissionDecision", "pass")


def test_breaking_in_holds_all_but_reads_until_the_next_prompt(session):
    session.prompt()
    session.prompt("Stop!")
    assert "the user said to stop" in session.before("Bash", command="make")["permissionDecisionReason"]
    assert verdict(session, "Write", file_path="new.py", content="") == verdict(session, "Agent", prompt="x") == "ask"
    assert verdict(session, command="git status") == verdict(session, "Read", file_path="cart.py") == "allow"
    assert (verdict(session, "TaskStop", task_id="1"), verdict(session, command="rm -rf ~")) == ("pass", "deny")
    assert "permissionDecision" not in session.send(
        "PreToolUse", session_id="another", tool_name="Bash", tool_input={"command": "make"}
    )
    session.stop()
    session.prompt("<task-notification>The build has ended.</task-notification>")
    assert verdict(session) == "ask"
    session.prompt("Go on.")
    assert verdict(session) == "pass"


def test_an_answer_to_the_agents_question_is_no_order(session):
    session.prompt()
    session.stop("Shall I stop the server, or restart it?")
    for _ in ("the user's hook", "the project's"):
        session.prompt("stop")
    assert verdict(session) == "pass"


def test_a_backend_cannot_lift_the_hold(session, judge_server):
    judge_server.answers = {"requested": 0.99}
    session.prompt()
    session.prompt("stop")
    assert verdict(session, command="some-tool sync") == "ask"


@pytest.mark.parametrize(("name", "resume"), [("claude", ["--continue"]), ("codex", ["resume", "--last"])])
def test_a_real_client_is_held_after_an_interruption(home, session, name, resume):
    folder = session.project.root
    with real_client(name, home, folder) as client:
        client.set_up()
        permitted = ["--allowedTools=Bash"] * (name == "claude")
        client.model.play(client.shell("touch begun; sleep 20"))
        argv = [client.program, *client.headless("Do the task.", *permitted)]
        with subprocess.Popen(argv, cwd=folder, env=client.env, stdin=subprocess.DEVNULL) as process:
            eventually((folder / "begun").exists)
            process.send_signal(signal.SIGINT)
        *_, result = client.run(client.shell("touch made"), prompt="Stop!", options=[*permitted, *resume])
    assert "the user said to stop" in result and not (folder / "made").exists()
