"""OpenCode. A plugin forwards its events to `jurat serve`. A plugin cannot ask."""

import json
import os

from jurat.effects import ToolCall
from jurat.effects.patches import as_batch
from jurat.hosts import NO_OPINION, Payload, Wired
from jurat.hosts.approvals import refusal_for, refusal_of_input
from jurat.hosts.payloads import as_object, text_of
from jurat.hosts.translating import Table, run_in, translated
from jurat.pipeline import Event

TITLE = "OpenCode"
PROGRAMS = ("opencode",)
_EDIT = {"file_path": "filePath", "old_string": "oldString", "new_string": "newString", "replace_all": "replaceAll"}
_TOOLS: Table = {
    "bash": ("Bash", {"command": "command"}),
    "read": ("Read", {"file_path": "filePath"}),
    "write": ("Write", {"file_path": "filePath", "content": "content"}),
    "edit": ("Edit", _EDIT),
    "grep": ("Grep", {"pattern": "pattern", "path": "path", "glob": "include"}),
    "glob": ("Glob", {"pattern": "pattern", "path": "path"}),
    "webfetch": ("WebFetch", {"url": "url"}),
    "websearch": ("WebSearch", {"query": "query"}),
    "task": ("Agent", {}),
    "skill": ("Skill", {}),
    "question": ("AskUserQuestion", {}),
    "todowrite": ("TodoWrite", {}),
    "plan_enter": ("EnterPlanMode", {}),
    "plan_exit": ("ExitPlanMode", {}),
}


def answer(payload: Payload) -> str:
    name, cwd = text_of(payload, "type", required=True), text_of(payload, "directory")
    about, output = (as_object(payload.get(part), f"`{part}`") for part in ("input", "output"))
    session = text_of(about, "sessionID")
    if name == "tool.execute.before":
        given = as_object(output.get("args"), "`args`")
        call = _tool_call(text_of(about, "tool", required=True), given)
        event = Event(*call, cwd, "opencode", session, text_of(about, "callID"))
        return _reply(refusal_for(run_in(event, given.get("workdir")) if event.tool == "Bash" else event))
    if name == "chat.message" and (typed := [part for part in output["parts"] if not part.get("synthetic")]):
        from jurat.pipeline import turns

        turns.begin_turn("\n".join(text_of(part, "text") for part in typed), cwd, session)
    return NO_OPINION


def _tool_call(tool: str, given: Payload) -> ToolCall:
    if tool == "apply_patch":
        return as_batch(given.get("patchText"))
    if tool == "edit" and given.get("oldString") == "":  # which writes the whole file
        return "Write", {"file_path": given.get("filePath"), "content": given.get("newString")}
    if tool not in _TOOLS and "_" in tool:  # A server's tool is SERVER_TOOL.
        return f"mcp__{tool.replace('_', '__', 1)}", dict(given)
    return translated(_TOOLS, tool, given)


def refusal(cause: Exception | str) -> str:
    return _reply(refusal_of_input(cause, "opencode"))


def _reply(refusal: str) -> str:
    return json.dumps({"refusal": refusal}) if refusal else NO_OPINION


def home() -> str:
    return os.path.abspath(
        os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")
    )


def hooks_file(project: str | None) -> str:
    return os.path.join(os.path.join(project, ".opencode") if project else home(), "plugins", "jurat.js")


def install(project: str | None, *, remove: bool, dry_run: bool) -> Wired:
    from jurat.hosts.scripts import install_script, script_for

    return install_script(hooks_file(project), script_for("opencode"), remove=remove, dry_run=dry_run)
