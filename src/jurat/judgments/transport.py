"""One JSON exchange over HTTP: kept-alive connections, retries, and one deadline over all of it."""

import ipaddress
import random
import threading
import time
from collections.abc import Mapping
from functools import cache
from queue import Empty, SimpleQueue
from typing import NamedTuple

import urllib3

from jurat.errors import ConfigError, NetworkError, ProtocolError

MAX_REPLY_BYTES = 16 << 20
RETRIES = 2
RATE_LIMIT_RETRIES = 6


class NoTurnError(NetworkError):
    """The rate limit held a request back."""


class Request(NamedTuple):
    url: str  # on the endpoint's host
    headers: dict[str, str]
    body: bytes | None = None  # with none, it is a GET


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Endpoint:
    """Shared by all threads, so that when one is told to slow down, all do."""

    def __init__(self, url: str) -> None:
        self.host, self._pool = _pool_for(url)
        self._lock = threading.Lock()
        self._next_turn = 0.0

    def send(self, request: Request, timeout: float, per_minute: int = 0) -> Response:
        """The last response, whatever its status. Raises NetworkError or ProtocolError when there is none."""
        deadline = time.monotonic() + timeout
        attempt = 0
        while True:
            self._wait_for_turn(deadline, per_minute)
            backoff = min(0.5 * 2**attempt, 5.0, timeout / 10) * random.uniform(0.75, 1.0)
            try:
                response = self._within(deadline, request)
            except NetworkError:
                if attempt >= RETRIES or time.monotonic() + backoff >= deadline:
                    raise
            else:
                backoff = _asked_wait(response.headers) or backoff
                retries = RATE_LIMIT_RETRIES if response.status == 429 else RETRIES
                if not is_temporary(response.status) or attempt >= retries or time.monotonic() + backoff >= deadline:
                    return response
                if response.status == 429:
                    with self._lock:
                        self._next_turn = max(self._next_turn, time.monotonic() + backoff)
            time.sleep(backoff)
            attempt += 1

    def _wait_for_turn(self, deadline: float, per_minute: int) -> None:
        with self._lock:
            turn = max(self._next_turn, time.monotonic())
            if turn >= deadline:
                raise NoTurnError(f"the rate limit for {self.host} leaves no time for this request", "try again")
            self._next_turn = turn + (60 / per_minute if per_minute else 0)
        time.sleep(max(0.0, turn - time.monotonic()))

    def _within(self, deadline: float, request: Request) -> Response:
        """A socket's timeout bounds neither a name lookup nor a reply that drips, so a thread does the waiting."""
        results: SimpleQueue[Response | Exception] = SimpleQueue()

        def exchange() -> None:
            try:
                results.put(self._exchange(deadline, request))
            except Exception as error:
                results.put(error)

        threading.Thread(target=exchange, daemon=True).start()
        try:
            result = results.get(timeout=max(0.0, deadline - time.monotonic()))
        except Empty:
            raise NetworkError(f"{self.host} did not answer in time", "try again") from None
        if isinstance(result, urllib3.exceptions.HTTPError | OSError):
            cause = result.__cause__ or result
            raise NetworkError(f"no answer from {self.host}: {cause}", "check that it is running and reachable")
        if isinstance(result, Exception):
            raise result
        return result

    def _exchange(self, deadline: float, request: Request) -> Response:
        timeout = deadline - time.monotonic() + 1  # later than the waiting thread's, which words the error
        response = self._pool.request(
            "GET" if request.body is None else "POST",
            request.url,
            request.body,
            headers=request.headers,
            timeout=timeout,
            retries=False,
            redirect=False,
            preload_content=False,
        )
        content = bytearray()
        while chunk := response.read1(1 << 16, decode_content=True):
            content += chunk
            if len(content) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                response.close()
                raise ProtocolError(f"the reply from {self.host} does not end")
        response.release_conn()
        return Response(response.status, response.headers, bytes(content))


endpoint = cache(Endpoint)


def is_temporary(status: int) -> bool:
    return status in (408, 429) or (status >= 500 and status != 501)  # llama.cpp's 501: not a decision model


def _asked_wait(headers: Mapping[str, str]) -> float:
    try:
        if "retry-after-ms" in headers:
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        return urllib3.Retry().parse_retry_after(headers.get("retry-after", "0"))
    except (ValueError, urllib3.exceptions.InvalidHeader):
        return 0.0


def _pool_for(url: str) -> tuple[str, urllib3.PoolManager]:
    try:
        parts = urllib3.util.parse_url(url)
    except ValueError:
        raise ConfigError("the backend's URL is not valid") from None
    if parts.auth or parts.query or parts.fragment or not parts.host:
        raise ConfigError("the backend's URL must have a host, and no password, query or fragment")
    host = parts.netloc or parts.host
    if parts.scheme in ("http", "https") and _is_loopback(parts.host):
        return host, urllib3.PoolManager(maxsize=16)
    if parts.scheme != "https":
        raise ConfigError(f"{host} would be reached without encryption", "use an https:// URL, or a loopback address")
    from urllib.request import getproxies, proxy_bypass

    proxy = getproxies().get("https")
    if not proxy or proxy_bypass(parts.host):
        return host, urllib3.PoolManager(maxsize=16)
    return host, _through(proxy)


def _through(proxy: str) -> urllib3.ProxyManager:
    from urllib.parse import unquote

    try:
        parts = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
        headers = urllib3.make_headers(proxy_basic_auth=unquote(parts.auth)) if parts.auth else None
        return urllib3.ProxyManager(parts.url, proxy_headers=headers, maxsize=16)
    except ValueError:
        raise ConfigError("HTTPS_PROXY is not the URL of an HTTP proxy") from None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
