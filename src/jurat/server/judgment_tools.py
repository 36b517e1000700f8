"""The MCP tools that ask a model. They run off the event loop, so a slow one delays no other call."""

from typing import Any

from mcp.server.mcpserver.exceptions import ToolError

from jurat.errors import JuratError
from jurat.hosts.offered import judged, ranked
from jurat.judgments.api import off_the_loop


async def judge(state: str | dict[str, Any] | list[Any], questions: dict[str, str | dict[str, Any]]) -> dict[str, Any]:
    """Answer typed questions about `state` with probabilities. Ask all of them in one call.

    `questions` maps a name to a yes/no question as a string, to {"question", "options": [...]} to pick one, or to
    {"question", "levels": [lowest first]} to rate. Where `escalate` is true, decide yourself: it does not mean no.
    """
    try:
        return await off_the_loop(lambda: judged(state, questions, command="mcp judge"))
    except JuratError as error:
        raise _for_the_model(error) from error


async def rank(query: str, items: list[str], top: int = 10) -> dict[str, Any]:
    """Order `items` by relevance to `query` and return the best. Each result's `item` is its index, from 0.

    For many items, or items in files, run `jurat rank` in the shell, which keeps them out of the conversation.
    """
    try:
        return await off_the_loop(lambda: ranked(query, items, top, command="mcp rank"))
    except JuratError as error:
        raise _for_the_model(error) from error


def _for_the_model(error: JuratError) -> ToolError:
    return ToolError(f"{error} ({error.fix})" if error.fix else str(error))


TOOLS = (judge, rank)
