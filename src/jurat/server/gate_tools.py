"""The gate, as a tool that the model can consult before it acts."""

from typing import Any

import anyio.to_thread

from jurat.hosts.offered import gated


async def gate(command: str, cwd: str = "") -> dict[str, Any]:
    """Say what a shell command would destroy or expose, without running it: allow, pass, ask or deny, and why."""
    return await anyio.to_thread.run_sync(gated, command, cwd)


TOOLS = (gate,)
