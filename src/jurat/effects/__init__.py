"""What a call would read, overwrite, delete, send or run. It sees the disk only through `Disk`."""

from typing import Any

ToolCall = tuple[str, dict[str, Any]]  # a tool and its arguments, as Claude Code spells them
