"""Antigravity. It runs `jurat hook antigravity` before each tool call, and has no event for the user's prompt."""

import json
import os
from typing import Any

from jurat.effects import ToolCall
from jurat.hosts import Payload, Wired
from jurat.hosts.payloads import as_object, local_path, text_of
from jurat.hosts.translating import Table, folders_in, run_in, translated
from jurat.pipeline import Event, judge_call
from jurat.pipeline.calls import undecidable
from jurat.policy.facts import Decision

TITLE = "Antigravity"
PROGRAMS = ("agy", "antigravity")
GROUP = "jurat"
_TOOLS: Table = {
    "run_command": ("Bash", {"command": "CommandLine"}),
    "view_file": ("Read", {"file_path": "AbsolutePath"}),
    "write_to_file": ("Write", {"file_path": "TargetFile", "content": "CodeContent"}),
    "list_dir": ("Glob", {"path": "DirectoryPath"}),
    "find_by_name": ("Glob", {"path": "SearchDirectory", "pattern": "Pattern"}),
    "grep_search": ("Grep", {"path": "SearchPath", "pattern": "Query"}),
    "read_url_content": ("WebFetch", {"url": "Url"}),
    "search_web": ("WebSearch", {"query": "query"}),
}


def answer(payload: Payload) -> str:
    call = as_object(payload.get("toolCall"), "`toolCall`")
    given, roots = as_object(call.get("args", {}), "`args`"), folders_in(payload, "workspacePaths")
    root = roots[0] if roots else text_of(payload, "cwd") or text_of(given, "Cwd")
    artifacts = text_of(payload, "artifactDirectoryPath") or os.path.expanduser("~/.gemini/antigravity/brain")
    event = Event(
        *_tool_call(text_of(call, "name", required=True), given),
        root,
        "antigravity",
        text_of(payload, "conversationId"),
        also_writable=(*roots[1:], artifacts),
    )
    return _reply(judge_call(run_in(event, given.get("Cwd")) if event.tool == "Bash" else event, live=True))


def _tool_call(tool: str, given: Payload) -> ToolCall:
    given = {name: local_path(value) if name.endswith(("File", "Path")) else value for name, value in given.items()}
    if tool in ("replace_file_content", "multi_replace_file_content"):
        chunks = given.get("ReplacementChunks") or [given]
        edits = [
            {"old_string": one.get("TargetContent"), "new_string": one.get("ReplacementContent")} for one in chunks
        ]
        return "MultiEdit", {"file_path": given.get("TargetFile"), "edits": edits}
    if tool == "send_command_input" and given.get("Input"):
        return "Bash", {"command": given["Input"]}
    if tool.startswith("mcp_"):
        return f"mcp__{tool.removeprefix('mcp_').replace('_', '__', 1)}", dict(given)
    return translated(_TOOLS, tool, {"CodeContent": "", **given} if tool == "write_to_file" else given)


def refusal(cause: Exception | str) -> str:
    return _reply(undecidable(cause, "antigravity"))


def _reply(decision: Decision) -> str:
    """No output is no opinion, whereas `{}` would deny. A plain `ask` would yield to grants that it remembers."""
    word = {"deny": "deny", "ask": "force_ask"}.get(decision.answer)
    return json.dumps({"decision": word, "reason": f"jurat: {decision.reason}"}) if word else ""


def home() -> str:
    return os.path.expanduser("~/.gemini/config")


def hooks_file(project: str | None) -> str:
    return os.path.join(os.path.join(project, ".agents") if project else home(), "hooks.json")


def hook_entries() -> dict[str, dict[str, Any]]:
    from jurat.hosts.wiring import GATE_SECONDS, hook_command

    gate = {"type": "command", "command": hook_command("antigravity", gates=True), "timeout": GATE_SECONDS}
    return {"PreToolUse": gate}


def install(project: str | None, *, remove: bool, dry_run: bool) -> Wired:
    from jurat.hosts.editing import edit_files, json_edit

    def wire(groups: dict[str, Any]) -> None:
        groups[GROUP] = {name: [{"matcher": "*", "hooks": [hook]}] for name, hook in hook_entries().items()}
        if remove:
            del groups[GROUP]

    changed = edit_files({hooks_file(project): json_edit(wire)}, remove=remove, dry_run=dry_run)
    unloaded = "Some versions of Antigravity's CLI do not load a project's hooks: prefer `jurat setup antigravity`."
    return Wired(changed, [unloaded] if project and not remove else [])
