"""A child process that cannot outlive jurat."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from jurat.errors import JuratError, MissingError, ProtocolError
from jurat.hosts.json_lines import JsonLines, Message
from jurat.hosts.wiring import jurat_command
from jurat.run import keeper
from jurat.text import shorten


class Child:
    """`options` are those of `Popen`. It has a session of its own, so Ctrl-C reaches jurat alone."""

    def __init__(self, argv: Sequence[str], **options: Any) -> None:
        theirs, self._lifeline = os.pipe()
        obituary = jurat_command("run", "--list")  # Listing records the turns that were cut off.
        command = [sys.executable, "-I", "-S", keeper.__file__, str(theirs), str(len(obituary)), *obituary, *argv]
        try:
            self.process = subprocess.Popen(command, pass_fds=[theirs], start_new_session=True, **options)
        except OSError as error:
            os.close(self._lifeline)
            raise JuratError(f"cannot start {argv[0]}: {error.strerror}") from error
        finally:
            os.close(theirs)

    def wait(self, seconds: float) -> int | None:
        """Its exit status, or None if it is still running."""
        deadline = time.monotonic() + seconds
        while self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.003)  # Popen's own wait backs off to 50 ms.
        return self.process.returncode

    def end(self, grace: float = keeper.GRACE_SECONDS) -> None:
        """Returns when it is gone, with all that it started."""
        if self._lifeline >= 0:
            with suppress(BrokenPipeError):
                os.write(self._lifeline, str(grace).encode())
            os.close(self._lifeline)
            self._lifeline = -1
        self.process.wait()


class Conversation:
    """A `Child` that takes and gives one JSON object a line."""

    def __init__(self, title: str, argv: Sequence[str], **options: Any) -> None:
        def start(**streams: Any) -> "subprocess.Popen[bytes]":
            self.child = Child(argv, **streams, **options)
            return self.child.process

        self._title, self._lines = title, JsonLines(start)
        self.send = self._lines.send

    def receive(self, patience: float | None = None) -> Message:
        try:
            return self._lines.receive(patience)
        except TimeoutError:
            cause = f"{self._title} has not answered in {patience:.0f} seconds"
            raise ProtocolError(cause, "try it on its own") from None
        except EOFError:
            raise self._ending() from None

    def hang_up(self, patience: float, grace: float) -> None:
        """It has `patience` seconds to leave by itself."""
        try:
            self._lines.close_input()
            self.child.wait(patience)
        finally:
            self.child.end(grace)
            self._lines.close()

    def _ending(self) -> JuratError:
        status = self.child.wait(5)
        said = shorten(self._lines.last_words(3), 400)
        cause = ": ".join(filter(None, [f"{self._title} ended with status {status}", said]))
        if status == keeper.CANNOT_START:
            return MissingError(cause, "repair or reinstall it")
        return JuratError(cause, "check that it is up to date, and runs on its own")
