"""Codex. Its hooks call `jurat serve` as Claude Code's do, but a hook can only refuse a call or stay silent."""

import os
import re
from typing import Any

from jurat.effects.patches import as_batch
from jurat.hosts import NO_OPINION, Payload, Wired
from jurat.hosts.advising import TURN_FIELDS, reply_with, turn_reply
from jurat.hosts.approvals import refusal_for, refusal_of_input
from jurat.hosts.payloads import as_object, text_of
from jurat.hosts.translating import run_in
from jurat.hosts.typed_input import findings_for_typed_input
from jurat.locations import project_root
from jurat.pipeline import Event, judge_call
from jurat.supervise.calls import after_call, before_call
from jurat.supervise.precautions import findings_for, is_evidence
from jurat.supervise.watch import Advice

TITLE = "Codex"
PROGRAMS = ("codex",)
# Codex fails a hook that names a field which its event lacks.
_FIELDS = {
    "PreToolUse": ("tool_name", "tool_input", "tool_use_id"),
    "PermissionRequest": ("tool_name", "tool_input"),
    "PostToolUse": ("tool_name", "tool_input", "tool_use_id", "tool_response"),
    **TURN_FIELDS,
}
_SESSION_FOLDERS: dict[str, str] = {}  # A shell call's `cwd` is wherever the model chose to run it.


def answer(payload: Payload) -> str:
    name = text_of(payload, "hook_event_name", required=True)
    if name == "PreToolUse":
        return _before(event_of(payload))
    if name == "PermissionRequest":
        return _permission(payload)
    if name == "PostToolUse":
        return _after(event_of(payload), payload.get("tool_response"))
    if name not in TURN_FIELDS:
        return NO_OPINION
    cwd, session = text_of(payload, "cwd"), text_of(payload, "session_id")
    if name == "UserPromptSubmit":
        _SESSION_FOLDERS[session] = cwd
    return turn_reply(name, payload, Event("", {}, cwd, "codex", session))


def event_of(payload: Payload) -> Event:
    tool = text_of(payload, "tool_name", required=True)
    arguments = as_object(payload.get("tool_input"), "`tool_input`")
    if tool == "Bash":
        arguments = {"command": arguments.get("command")}
    elif tool == "apply_patch":
        tool, arguments = as_batch(arguments.get("command"))
    elif tool == "view_image":
        tool, arguments = "Read", {"file_path": arguments.get("path")}
    cwd, session, call_id = (text_of(payload, field) for field in ("cwd", "session_id", "tool_use_id"))
    return run_in(Event(tool, arguments, _SESSION_FOLDERS.get(session, cwd), "codex", session, call_id), cwd)


def refusal(cause: Exception | str) -> str:
    return reply_with("PreToolUse", Advice(refusal_of_input(cause, "codex")))


def _before(event: Event) -> str:
    if not (advice := before_call(event)).refusal:
        command = event.arguments.get("command") if event.tool == "Bash" else None
        advice.refusal = refusal_for(event, [*findings_for_typed_input(command, event.cwd), *findings_for(event)])
    return reply_with("PreToolUse", advice)


def _after(event: Event, output: Any) -> str:
    """Only a refusal replaces output, and a script of the model's sees that as an error. A secret is worth that."""
    from jurat.supervise.outputs import text_in

    advice = after_call(event, output, can_reorder=False)
    if advice.output is not None:
        advice.refusal = "\n".join(["jurat: the call ran, and this is its output.", text_in(advice.output)])
    return reply_with("PostToolUse", advice)


def _permission(payload: Payload) -> str:
    """Codex is about to prompt for a call that the gate has let through. A proven read needs no prompt."""
    tool = text_of(payload, "tool_name")
    may_skip = tool == "Bash" and not _has_prompt_rules(text_of(payload, "cwd"))
    if is_evidence(tool) or (may_skip and judge_call(event_of(payload), consult=False).answer == "allow"):
        return reply_with("PermissionRequest", Advice(), decision={"behavior": "allow"})
    return NO_OPINION


def _has_prompt_rules(cwd: str) -> bool:
    """A prompt that the user's own rules call for must stand, and the event does not say what caused it."""
    from glob import escape, glob

    from jurat.hosts.editing import read_text

    folders = (home(), os.path.join(project_root(cwd), ".codex"))
    paths = (path for folder in folders for path in glob(os.path.join(escape(folder), "rules", "*.rules")))
    return any(re.search(r"""decision\s*=\s*["']prompt""", read_text(path) or "") for path in paths)


def home() -> str:
    return os.path.abspath(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"))


def hooks_file(project: str | None) -> str:
    return os.path.join(os.path.join(project, ".codex") if project else home(), "hooks.json")


def config_file(project: str | None) -> str:
    return os.path.join(os.path.dirname(hooks_file(project)), "config.toml")


def hook_entries() -> dict[str, dict[str, Any]]:
    """jurat's hook for each event. Only the gate blocks on failure: on Stop, that would loop for ever."""
    from jurat.hosts.wiring import tool_hook

    return {name: tool_hook("codex", fields, gates=name == "PreToolUse") for name, fields in _FIELDS.items()}


def server_entry() -> dict[str, Any]:
    """`[mcp_servers.jurat]`. Codex hands a server only the variables that are named here."""
    from jurat.hosts import wiring
    from jurat.hosts.environment import needed_variables

    return wiring.server_entry() | {"startup_timeout_sec": wiring.GATE_SECONDS, "env_vars": needed_variables()}


def install(project: str | None, *, remove: bool, dry_run: bool) -> Wired:
    from jurat.hosts import codex_trust
    from jurat.hosts.editing import edit_files, json_edit, toml_edit
    from jurat.hosts.wiring import SERVER, set_entry, set_hooks

    hooks, server = ({}, None) if remove else (hook_entries(), server_entry())
    moves: dict[str, str | None] = {}

    def wire(settings: dict[str, Any]) -> None:
        before = codex_trust.positions(hooks_file(project), settings)
        set_hooks(settings, hooks)
        moves.update(codex_trust.moves(before, codex_trust.positions(hooks_file(project), settings)))

    def configure(config: dict[str, Any], scope: str | None) -> None:
        if scope == project:
            set_entry(config, "mcp_servers", SERVER, server)
        if scope is None:
            codex_trust.move_trust(config, moves)

    edits = {
        hooks_file(project): json_edit(wire),
        config_file(project): toml_edit(lambda config: configure(config, project)),
        config_file(None): toml_edit(lambda config: configure(config, None)),
    }
    changed = edit_files(edits, remove=remove, dry_run=dry_run)
    return Wired(changed, () if remove else codex_trust.trust_ours(hooks_file(project), project, dry_run))
