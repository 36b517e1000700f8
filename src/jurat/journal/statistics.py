"""Totals over the journal's decisions, approvals and judgments."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from jurat.journal.reading import Record

VERDICTS = ("allow", "pass", "ask", "deny")
TOP_RULES = 10

_AMOUNTS = ("questions", "requests", "tokens", "cost", "saved_tokens", "saved_cost")
_DAILY = ("decisions", *VERDICTS, "prompts_saved", "judgments", "tokens", "cost")


def summarize(records: Iterable[Record], first_day: date, last_day: date) -> dict[str, Any]:
    """Days are the local calendar's. Every day of the period is listed, quiet ones too."""
    tally = _Tally()
    for record in records:
        tally.add(record)
    total: Counter[str] = Counter()
    for counts in tally.days.values():
        total.update(counts)
    days = [first_day + timedelta(offset) for offset in range((last_day - first_day).days + 1)]
    return {
        "since": first_day.isoformat(),
        "until": last_day.isoformat(),
        "decisions": {
            "total": total["decisions"],
            "verdicts": {verdict: total[verdict] for verdict in VERDICTS},
            "audit_only": total["audit_only"],
            "prompts_saved": total["prompts_saved"],
            "checkpoints": total["checkpoints"],
            "approved": total["approved"],
            "declined": total["declined"],
            "top_rules": [{"rule": rule, "count": times} for rule, times in tally.rules.most_common(TOP_RULES)],
            "latency_ms": _latency([ms for day in tally.decision_ms.values() for ms in day]),
        },
        "judgments": {
            "calls": total["judgments"],
            "cached": total["cached"],
            **_amounts(total, _AMOUNTS),
            "latency_ms": _latency(tally.judgment_ms),
            "models": [
                {"backend": backend, "model": model, **_amounts(used, ("calls", "tokens", "cost"))}
                for (backend, model), used in sorted(tally.models.items())
            ],
            "commands": [
                {"command": command, **_amounts(used, ("calls", "cached", "questions", "tokens", "cost"))}
                for command, used in sorted(tally.commands.items(), key=lambda item: (-item[1]["tokens"], item[0]))
            ],
        },
        "errors": total["errors"],
        "days": [
            {
                "day": day.isoformat(),
                **_amounts(tally.days[day], _DAILY),
                "median_ms": _latency(tally.decision_ms[day])["median"],
            }
            for day in days
        ],
    }


class _Tally:
    def __init__(self) -> None:
        self.days: defaultdict[date, Counter[str]] = defaultdict(Counter)
        self.models: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.commands: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.rules: Counter[str] = Counter()
        self.decision_ms: defaultdict[date, list[float]] = defaultdict(list)
        self.judgment_ms: list[float] = []

    def add(self, record: Record) -> None:
        day, data = date.fromtimestamp(record.time), record.data
        if record.kind == "decision":
            self._add_decision(day, data)
        elif record.kind == "judgment":
            self._add_judgment(day, data)
        elif record.kind == "approval":
            self.days[day]["approved" if data.get("approved") else "declined"] += 1
        elif record.kind == "error":
            self.days[day]["errors"] += 1

    def _add_decision(self, day: date, data: dict[str, Any]) -> None:
        counts, verdict = self.days[day], data.get("verdict")
        counts["decisions"] += 1
        if verdict in VERDICTS:
            counts[verdict] += 1
        if data.get("mode") == "audit":
            counts["audit_only"] += 1
        elif verdict == "allow":
            counts["prompts_saved"] += 1
        if data.get("checkpoint"):
            counts["checkpoints"] += 1
        if verdict != "allow":
            for rule in set(data.get("rules") or ()):
                self.rules[rule] += 1
        if data.get("ms") is not None:
            self.decision_ms[day].append(data["ms"])

    def _add_judgment(self, day: date, data: dict[str, Any]) -> None:
        amounts = {name: data.get(name) or 0 for name in _AMOUNTS}
        amounts["cached"] = int(bool(data.get("cached")))
        self.days[day].update({"judgments": 1, **amounts})
        self.commands[data.get("command") or "unknown"].update({"calls": 1, **amounts})
        self.models[data.get("backend") or "", data.get("model") or ""].update({"calls": 1, **amounts})
        if data.get("ms") is not None and not data.get("cached"):
            self.judgment_ms.append(data["ms"])


def _amounts(counts: Counter[str], names: Iterable[str]) -> dict[str, float]:
    return {name: round(counts[name], 9) for name in names}


def _latency(times: list[float]) -> dict[str, float | None]:
    ordered = sorted(times)
    ranks = {"median": 50, "p95": 95, "p99": 99, "max": 100}
    return {name: ordered[(len(ordered) * rank - 1) // 100] if ordered else None for name, rank in ranks.items()}
