"""Gemini CLI. It runs `jurat hook gemini` for each event. Its `ask` hangs a headless run, so jurat never asks."""

import json
import os
import re
from typing import Any

from jurat.effects import ToolCall
from jurat.hosts import NO_OPINION, Payload, Wired
from jurat.hosts.approvals import refusal_for, refusal_of_input
from jurat.hosts.payloads import as_object, text_of
from jurat.hosts.translating import Table, for_each, run_in, translated
from jurat.pipeline import Event

TITLE = "Gemini CLI"
PROGRAMS = ("gemini",)
_EDIT = {name: name for name in ("file_path", "old_string", "new_string")} | {"replace_all": "allow_multiple"}
_SEARCH = {"pattern": "pattern", "path": "dir_path"}
_TOOLS: Table = {
    "run_shell_command": ("Bash", {"command": "command"}),
    "read_file": ("Read", {"file_path": "file_path"}),
    "read_many_files": ("Read", {"file_path": "include"}),
    "write_file": ("Write", {"file_path": "file_path", "content": "content"}),
    "replace": ("Edit", _EDIT),
    "grep_search": ("Grep", _SEARCH | {"glob": "include_pattern"}),
    "glob": ("Glob", _SEARCH),
    "list_directory": ("Glob", {"path": "dir_path"}),
    "google_web_search": ("WebSearch", {"query": "query"}),
    "invoke_agent": ("Agent", {}),
    "activate_skill": ("Skill", {}),
    "ask_user": ("AskUserQuestion", {}),
    "write_todos": ("TodoWrite", {}),
    "update_topic": ("TodoWrite", {}),
    "enter_plan_mode": ("EnterPlanMode", {}),
    "exit_plan_mode": ("ExitPlanMode", {}),
}


def answer(payload: Payload) -> str:
    name = text_of(payload, "hook_event_name", required=True)
    cwd, session = text_of(payload, "cwd"), text_of(payload, "session_id")
    if name == "BeforeTool":
        given = as_object(payload.get("tool_input"), "`tool_input`")
        call = _tool_call(text_of(payload, "tool_name", required=True), given, payload.get("mcp_context"))
        event = Event(*call, cwd, "gemini", session, also_writable=(os.path.join(home(), "tmp"),))  # for its plans
        return _reply(refusal_for(run_in(event, given.get("dir_path")) if event.tool == "Bash" else event))
    if name == "BeforeAgent":
        from jurat.pipeline import turns

        turns.begin_turn(text_of(payload, "prompt"), cwd, session)
    return NO_OPINION


def _tool_call(tool: str, given: Payload, server: Any) -> ToolCall:
    if isinstance(server, dict):
        return f"mcp__{text_of(server, 'server_name')}__{text_of(server, 'tool_name')}", dict(given)
    if tool == "web_fetch" and (urls := re.findall(r"https?://\S+", f"{given.get('url')} {given.get('prompt')}")):
        return for_each(("WebFetch", {"url": urls}), "url")
    name, arguments = for_each(translated(_TOOLS, tool, given), "file_path")
    return name, arguments | ({"output_mode": "files_with_matches"} if given.get("names_only") is True else {})


def refusal(cause: Exception | str) -> str:
    return _reply(refusal_of_input(cause, "gemini"))


def _reply(refusal: str) -> str:
    return json.dumps({"decision": "deny", "reason": refusal}) if refusal else NO_OPINION


def home() -> str:
    return os.path.abspath(os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini"))


def hooks_file(project: str | None) -> str:
    return os.path.join(os.path.join(project, ".gemini") if project else home(), "settings.json")


def hook_entries() -> dict[str, dict[str, Any]]:
    from jurat.hosts.wiring import GATE_SECONDS, hook_command

    hook = {"type": "command", "name": "jurat", "timeout": GATE_SECONDS * 1000}
    return {
        "BeforeTool": hook | {"command": hook_command("gemini", gates=True)},
        "BeforeAgent": hook | {"command": hook_command("gemini", gates=False)},
    }


def install(project: str | None, *, remove: bool, dry_run: bool) -> Wired:
    from jurat.hosts.editing import edit_files, json_edit
    from jurat.hosts.wiring import set_hooks

    edit = json_edit(lambda settings: set_hooks(settings, {} if remove else hook_entries()), comments=True)
    return Wired(edit_files({hooks_file(project): edit}, remove=remove, dry_run=dry_run))
