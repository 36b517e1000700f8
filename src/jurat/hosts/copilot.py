"""GitHub Copilot CLI. It runs `jurat hook copilot` for each event, and its payloads do not name the event."""

import json
import os
from typing import Any

from jurat.effects import ToolCall
from jurat.effects.patches import as_batch
from jurat.hosts import NO_OPINION, Payload, Wired
from jurat.hosts.payloads import as_object, text_of
from jurat.hosts.translating import Table, for_each, translated
from jurat.pipeline import Event, judge_call
from jurat.pipeline.calls import undecidable
from jurat.policy.facts import Decision

TITLE = "Copilot CLI"
PROGRAMS = ("copilot",)
_GREP = ("Grep", {"pattern": "pattern", "path": "paths", "glob": "glob", "output_mode": "output_mode"})
_TOOLS: Table = {
    "bash": ("Bash", {"command": "command"}),
    "write_bash": ("Bash", {"command": "input"}),
    "powershell": ("PowerShell", {"command": "command"}),
    "view": ("Read", {"file_path": "path"}),
    "create": ("Write", {"file_path": "path", "content": "file_text"}),
    "edit": ("Edit", {"file_path": "path", "old_string": "old_str", "new_string": "new_str"}),
    "grep": _GREP,
    "rg": _GREP,
    "glob": ("Glob", {"pattern": "pattern", "path": "paths"}),
    "web_fetch": ("WebFetch", {"url": "url"}),
    "web_search": ("WebSearch", {"query": "query"}),
    "task": ("Agent", {}),
    "skill": ("Skill", {}),
    "ask_user": ("AskUserQuestion", {}),
}


def answer(payload: Payload) -> str:
    cwd, session = text_of(payload, "cwd"), text_of(payload, "sessionId")
    if "prompt" in payload and "toolName" not in payload:
        from jurat.pipeline import turns

        turns.begin_turn(text_of(payload, "prompt"), cwd, session)
        return NO_OPINION
    call = _tool_call(text_of(payload, "toolName", required=True), payload.get("toolArgs"))
    plans = (os.path.join(home(), "session-state"),)
    return _reply(judge_call(Event(*call, cwd, "copilot", session, also_writable=plans), live=True))


def _tool_call(tool: str, raw: Any) -> ToolCall:
    if tool == "apply_patch":  # Its one argument is the patch, bare or in an object.
        if isinstance(raw, str) and not raw.lstrip().startswith("{"):
            return as_batch(raw)
        given = as_object(raw, "`toolArgs`")
        return as_batch(given.get("input") or given.get("patch"))
    given = as_object(raw, "`toolArgs`")
    if "-" in tool:  # A server's tool is SERVER-TOOL.
        return "mcp__{}__{}".format(*tool.split("-", 1)), dict(given)
    defaults = {"paths": given.get("path"), "output_mode": "files_with_matches"} if tool in _TOOLS else {}
    return for_each(translated(_TOOLS, tool, {**defaults, **given}), "path")


def refusal(cause: Exception | str) -> str:
    return _reply(undecidable(cause, "copilot"))


def _reply(decision: Decision) -> str:
    verdict = {"permissionDecision": decision.answer, "permissionDecisionReason": f"jurat: {decision.reason}"}
    return NO_OPINION if decision.answer == "pass" else json.dumps(verdict)


def home() -> str:
    return os.path.abspath(os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot"))


def hooks_file(project: str | None) -> str:
    # Not .github/hooks, which is committed, and which the cloud agent would run on a machine with no jurat.
    local = project and os.path.join(project, ".github", "copilot", "settings.local.json")
    return local or os.path.join(home(), "hooks", "jurat.json")


def hook_entries() -> dict[str, dict[str, Any]]:
    from jurat.hosts.wiring import GATE_SECONDS, hook_command

    hook = {"type": "command", "timeoutSec": GATE_SECONDS}
    return {
        "preToolUse": hook | {"bash": hook_command("copilot", gates=True)},
        "userPromptSubmitted": hook | {"bash": hook_command("copilot", gates=False)},
    }


def install(project: str | None, *, remove: bool, dry_run: bool) -> Wired:
    from jurat.hosts.editing import edit_files, json_edit
    from jurat.hosts.wiring import set_listed_hooks

    hooks = {} if remove else hook_entries()
    edit = json_edit(lambda settings: set_listed_hooks(settings, hooks, versioned=not project), comments=True)
    changed = edit_files({hooks_file(project): edit}, remove=remove, dry_run=dry_run)
    return Wired(changed, ["Copilot skips a project's hooks until you trust the folder."] * bool(project and hooks))
