"""Cursor. It runs `jurat hook cursor` for each event, and enforces `ask` only for shell commands and MCP tools."""

import json
import os
from typing import Any

from jurat.effects import ToolCall
from jurat.hosts import Payload, Wired
from jurat.hosts.approvals import refusal_for, refusal_of_input
from jurat.hosts.payloads import as_object, text_of
from jurat.hosts.translating import Table, folders_in, run_in, translated
from jurat.pipeline import Event, judge_call

TITLE = "Cursor"
PROGRAMS = ("cursor", "cursor-agent")
# Cursor takes a reply with no permission for a failure, so it has no way to say "no opinion".
GO_ON = '{"permission": "allow"}'
_TOOLS: Table = {
    "Shell": ("Bash", {"command": "command"}),
    "Delete": ("Delete", {"file_path": "file_path"}),
    "Grep": ("Grep", {"pattern": "pattern", "path": "file_path", "glob": "glob", "output_mode": "output_mode"}),
}
_WITHOUT_OWN_EVENT = "Write|Edit|Delete|Grep|WebFetch"


def answer(payload: Payload) -> str:
    name, roots = text_of(payload, "hook_event_name", required=True), folders_in(payload, "workspace_roots")
    root, session = roots[0] if roots else text_of(payload, "cwd"), text_of(payload, "conversation_id")
    if name == "beforeSubmitPrompt":
        from jurat.pipeline import turns

        for each in roots:
            turns.begin_turn(text_of(payload, "prompt"), each, session)
        return '{"continue": true}'
    call = _tool_call(name, payload, root)
    if call is None:
        return GO_ON
    opened = (*roots[1:], os.path.join(home(), "plans"))
    event = Event(*call, root, "cursor", session, text_of(payload, "tool_use_id"), also_writable=opened)
    event = run_in(event, payload.get("cwd"))
    if name not in ("beforeShellExecution", "beforeMCPExecution"):
        return _reply("deny", refusal_for(event))
    decision = judge_call(event, live=True)
    return _reply(decision.answer, f"jurat: {decision.reason}" if decision.answer in ("ask", "deny") else "")


def _tool_call(event: str, payload: Payload, root: str) -> ToolCall | None:
    if event == "beforeShellExecution":
        return "Bash", {"command": payload.get("command")}
    if event == "beforeReadFile":
        return "Read", {"file_path": payload.get("file_path")}
    if event not in ("preToolUse", "beforeMCPExecution"):
        return None
    tool, given = text_of(payload, "tool_name", required=True), as_object(payload.get("tool_input"), "`tool_input`")
    if event == "beforeMCPExecution":
        return f"mcp__{text_of(payload, 'mcp_server_name') or 'server'}__{tool}", dict(given)
    if tool.startswith("MCP:"):  # It has an event of its own, and got here by its name alone.
        return None
    given = {"file_path": given.get("path"), **given}
    return _write(given, root) if tool == "Write" else translated(_TOOLS, tool, given)


def _write(given: Payload, root: str) -> ToolCall:
    """Cursor reports an edit as a write of the whole new text. One that keeps most lines is taken for an edit."""
    from jurat.pipeline.event import MAX_INPUT_BYTES
    from jurat.workspace.disk import LocalDisk
    from jurat.workspace.stakes import is_edit

    path, content = given["file_path"], given.get("content", given.get("contents"))
    if content is None and "new_string" in given:
        return "Edit", dict(given)
    if isinstance(path, str) and isinstance(content, str):
        present = LocalDisk().text(os.path.join(root, path), MAX_INPUT_BYTES) or ""
        if present.strip() and is_edit(present, content):
            return "Edit", {"file_path": path, "old_string": present, "new_string": content}
    return "Write", {"file_path": path, "content": content}


def refusal(cause: Exception | str) -> str:
    return _reply("deny", refusal_of_input(cause, "cursor"))


def _reply(permission: str, reason: str) -> str:
    return json.dumps({"permission": permission, "user_message": reason, "agent_message": reason}) if reason else GO_ON


def home() -> str:
    return os.path.expanduser("~/.cursor")


def hooks_file(project: str | None) -> str:
    return os.path.join(os.path.join(project, ".cursor") if project else home(), "hooks.json")


def hook_entries() -> dict[str, dict[str, Any]]:
    """Each kind of call reaches exactly one of these."""
    from jurat.hosts.wiring import GATE_SECONDS, hook_command

    gate = {"command": hook_command("cursor", gates=True), "timeout": GATE_SECONDS, "failClosed": True}
    return dict.fromkeys(("beforeShellExecution", "beforeMCPExecution", "beforeReadFile"), gate) | {
        "preToolUse": gate | {"matcher": _WITHOUT_OWN_EVENT},
        "beforeSubmitPrompt": {"command": hook_command("cursor", gates=False), "timeout": GATE_SECONDS},
    }


def install(project: str | None, *, remove: bool, dry_run: bool) -> Wired:
    from jurat.hosts.editing import edit_files, json_edit
    from jurat.hosts.wiring import set_listed_hooks

    edit = json_edit(lambda found: set_listed_hooks(found, {} if remove else hook_entries(), versioned=True))
    return Wired(edit_files({hooks_file(project): edit}, remove=remove, dry_run=dry_run))
