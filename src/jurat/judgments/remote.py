"""Asks a backend over HTTP, and turns whatever goes wrong into a typed reason."""

import json
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from jurat.errors import AuthenticationError, JuratError, NetworkError, ProtocolError
from jurat.judgments import decisions, systemone
from jurat.judgments.answers import Undecided
from jurat.judgments.backends import Backend
from jurat.judgments.credentials import Credentials
from jurat.judgments.outgoing import Prepared, count_tokens
from jurat.judgments.replies import Reply, malformed
from jurat.judgments.transport import Request, Response, endpoint, is_temporary
from jurat.secrets import redact
from jurat.text import printable, shorten

_TOO_LONG = r"(?i)max_tokens_exceeded|context[ _](length|size|window)|too (long|large|many tokens)"
_WINDOWS = (512, 1024, 2048, 4096, 8192, 16384, 32768)
_HEADERS = {"Accept": "application/json", "User-Agent": "jurat"}


def ask(
    backend: Backend, credentials: Credentials, state: Any, batch: Sequence[Prepared], timeout: float, per_minute: int
) -> Reply:
    """Raises Undecided or a JuratError."""
    wire = decisions if backend.dialect == "openai" else systemone
    headers = {"Content-Type": "application/json", **_HEADERS, **credentials.headers}
    body = msgspec.json.encode(wire.request(backend.model, state, batch))
    response = endpoint(backend.url).send(Request(backend.url, headers, body), timeout, per_minute)
    if response.status != 200:
        raise _refusal(backend, credentials, response, f"the model `{backend.model}`")
    try:
        reply: Reply = wire.reply(_parse(response.body), batch)
    except msgspec.ValidationError as error:
        raise malformed(str(error)) from None
    except (ValueError, RecursionError):
        raise malformed("it is not plain JSON") from None
    if window := _filled_window(reply.input_tokens, state, batch):
        cut = Undecided("oversized", f"the backend read only the first {window:,} tokens")
        return reply._replace(outcomes=[cut] * len(batch))
    return reply


def fetch(backend: Backend, credentials: Credentials, url: str, timeout: float) -> bytes:
    """The list of models at `url`, which is on the backend's host. Raises a JuratError."""
    response = endpoint(backend.url).send(Request(url, _HEADERS | credentials.headers), timeout)
    if response.status != 200:
        refusal = _refusal(backend, credentials, response, "a list of models")
        raise refusal if isinstance(refusal, JuratError) else ProtocolError(str(refusal))
    return response.body


def _parse(body: bytes) -> Any:
    """With a key given twice, which answer was meant is unknown."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(table := dict(pairs)) < len(pairs):
            raise ValueError
        return table

    return json.loads(body, object_pairs_hook=unique, parse_constant=int)  # `int` refuses NaN and Infinity


def _filled_window(billed: int, state: Any, batch: Sequence[Prepared]) -> int:
    """A server that cuts text without saying so still bills for exactly its window, once or for each question."""
    for window in _WINDOWS:
        if billed in (window, window * len(batch)):
            longest = count_tokens(state) + max(prepared.tokens for prepared in batch)
            if longest > 1.6 * window:  # more than our estimate is ever too high by, for ordinary text
                return window
    return 0


def _refusal(backend: Backend, credentials: Credentials, response: Response, wanted: str) -> Undecided | JuratError:
    status, message = response.status, _message(response.body)
    said = printable(shorten(redact(credentials.masked(message)), 200))
    request_id = response.headers.get("x-typesafe-request-id") or response.headers.get("x-request-id")
    what = f"{backend.name} answered HTTP {status}" + (f": {said}" if said else "")
    what += f" (request {printable(shorten(credentials.masked(request_id)))})" if request_id else ""
    if status == 413 or (status in (400, 422) and re.search(_TOO_LONG, message)):
        return Undecided("oversized", what)
    if status == 403 and response.body.lstrip().startswith(b"<"):
        return ProtocolError(f"{what}: a firewall in front of it blocked this text")
    if status in (401, 402, 403):
        return AuthenticationError(what, f"check the key in {backend.key_env}, and its account")
    if is_temporary(status):
        return NetworkError(what, "try again later")
    if 300 <= status < 400:
        return ProtocolError(f"{what}: redirects are not followed", "configure the final URL")
    return ProtocolError(what, f"check the URL, and that it serves {wanted}")


def _message(body: bytes) -> str:
    """The words of an error body, in any of its known shapes. A 422 also echoes the request, which is left out."""
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        return ""
    if isinstance(error, dict):
        error = error.get("detail") or error.get("error") or error
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, dict):
        parts = [error.get(name) for name in ("error_type", "code", "message", "msg")]
        return ": ".join(part for part in parts if isinstance(part, str))
    return error if isinstance(error, str) else ""
