"""Spares hooks the wait for a backend that is down. The count is a note, since each hook may be a new process."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jurat.errors import NetworkError, StorageError
from jurat.judgments.backends import Backend
from jurat.judgments.transport import NoTurnError
from jurat.notes import get_note, notes_locked, put_note

FAILURES = 3
PAUSE_SECONDS = 60


@contextmanager
def unless_down(backend: Backend, timeout: float) -> Iterator[None]:
    """Around one request. Raises NetworkError at once, as the request would in the end, while the backend is paused."""
    # A backend that is too slow for the gate may be quick enough for a caller with more patience.
    topic = f"outage {backend.url} {backend.model} {timeout}"
    has_failed = _admit(topic, backend.name)
    is_down = None
    try:
        yield
        is_down = False
    except NoTurnError:  # Nothing was sent.
        raise
    except Exception as error:  # Any other is a refusal of this key or this text, by a backend that is up.
        is_down = isinstance(error, NetworkError)
        raise
    finally:
        with suppress(StorageError, OSError):
            if is_down:
                with notes_locked():
                    put_note(topic, (_failures(topic)[0] + 1, time.time()), durable=False)
            elif has_failed and is_down is not None:
                get_note(topic, consume=True)


def _admit(topic: str, name: str) -> bool:
    """Whether the last request failed. After a pause, one request goes through, and the others pause again."""
    with suppress(StorageError, OSError):  # With no count, the backend is simply asked.
        if not _failures(topic)[0]:
            return False
        with notes_locked():
            failures, latest = _failures(topic)
            if failures >= FAILURES:
                if 0 < (left := latest + PAUSE_SECONDS - time.time()) <= PAUSE_SECONDS:
                    cause = f"{name} failed {failures} times in a row, and is tried again in {math.ceil(left)} s"
                    raise NetworkError(cause, "run `jurat doctor`")
                put_note(topic, (failures, time.time()), durable=False)
    return True


def _failures(topic: str) -> tuple[int, float]:
    failures, latest = get_note(topic) or (0, 0.0)
    return failures, latest
