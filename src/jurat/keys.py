"""The master key, and the keys derived from it.

`master.key` in the state folder is one line: `jurat-key 1 PLACE FINGERPRINT DETAIL`. PLACE is `new` (a file, until
setup decides) or `file`, with the key as DETAIL; or `keyring`, with the D-Bus address that setup used, or `-`.
"""

import os
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from jurat import locations
from jurat.errors import StorageError
from jurat.private_files import locked, write_private

KEY_FILE = "master.key"
ENCRYPTED = ("journal", "journal.head", "checkpoints")
"""What in the state folder cannot be read without the key."""

_FORMAT = ["jurat-key", "1"]
_SERVICE = "jurat"
_BUS = "DBUS_SESSION_BUS_ADDRESS"
_HOOK_PATIENCE = 2.0
_SETUP_PATIENCE = 30.0  # Time to answer the keyring's own prompt.
_RETRY_AFTER = 30.0
_timed_out_at: list[float] = []


def key_for(purpose: str) -> bytes:
    """32 bytes that only this purpose uses. The first call on a machine makes the master key."""
    return keyed_hash(_master_key(*_key_line()), b"jurat key: " + purpose.encode())


def choose_key_store() -> str:
    """Decides, once, between the OS keyring and a file. Returns where the key is."""
    path, (place, fingerprint, detail) = _key_line()
    if place == "new":
        try:
            kept = _with_keyring(lambda: _keep(fingerprint, detail), _SETUP_PATIENCE)
        except StorageError:
            kept = False
        place, detail = ("keyring", os.environ.get(_BUS) or "-") if kept else ("file", detail)
        try:
            write_private(path, _line(place, fingerprint, detail))
        except OSError as error:
            raise StorageError(f"cannot write {path}: {error.strerror}") from error
    return "the OS keyring" if place == "keyring" else f"the file {path} (mode 0600)"


def keyed_hash(key: bytes, message: bytes) -> bytes:
    mac = HMAC(key, SHA256())
    mac.update(message)
    return mac.finalize()


def _key_line() -> tuple[str, tuple[str, ...]]:
    path = os.path.join(locations.state_dir(), KEY_FILE)
    try:
        if not os.path.lexists(path):
            _create(path)
        with open(path, "rb") as file:
            words = file.read(1000).decode("ascii", "replace").split()
    except OSError as error:
        raise StorageError(f"cannot use the key file {path}: {error.strerror}") from error
    if words[:2] != _FORMAT or len(words) != 5:
        raise StorageError(f"{path} is not a key file that this jurat can read", _lost_key_fix(path))
    return path, tuple(words[2:])


def _create(path: str) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    with locked(folder):
        if os.path.lexists(path):
            return
        for name in ENCRYPTED:
            data = os.path.join(folder, name)
            if os.path.isfile(data) or any(files for _, _, files in os.walk(data)):
                raise StorageError(f"the key {path} is missing, and {data} needs it", _lost_key_fix(path))
        key = os.urandom(32)
        write_private(path, _line("new", _fingerprint(key), key.hex()))


@lru_cache(maxsize=4)
def _master_key(path: str, line: tuple[str, ...]) -> bytes:
    place, fingerprint, detail = line
    if place == "keyring":
        if detail != "-":  # Some agents start their hooks and servers with a bare environment.
            os.environ.setdefault(_BUS, detail)
        detail = _with_keyring(lambda: _from_secret_service(fingerprint) or _from_keyring(fingerprint), _HOOK_PATIENCE)
        if not detail:
            raise StorageError(f"the OS keyring has no entry `{_SERVICE}` for `{fingerprint}`", _lost_key_fix(path))
    try:
        key = bytes.fromhex(detail)
    except ValueError:
        key = b""
    if _fingerprint(key) != fingerprint:
        where = "the OS keyring" if place == "keyring" else path
        raise StorageError(f"the key in {where} is damaged", _lost_key_fix(path))
    return key


def _from_secret_service(fingerprint: str) -> str | None:
    """The entry as `keyring` stores it on a Linux desktop. That library takes long to load and to try each backend."""
    if _BUS not in os.environ or os.environ.get("PYTHON_KEYRING_BACKEND"):
        return None
    with suppress(Exception):  # `keyring` is asked next, which can unlock the entry or say what is wrong.
        import secretstorage
        from jeepney.bus_messages import message_bus  # type: ignore[import-untyped]

        with closing(secretstorage.dbus_init()) as bus:
            # Asking a service that is not running would start it, though the key may be in another.
            if bus.send_and_get_reply(message_bus.NameHasOwner("org.freedesktop.secrets")).body == (True,):
                entries = secretstorage.search_items(bus, {"service": _SERVICE, "username": fingerprint})
                return next(entries).get_secret().decode()
    return None


def _from_keyring(fingerprint: str) -> str | None:
    import keyring

    return keyring.get_password(_SERVICE, fingerprint)


def _keep(fingerprint: str, key: str) -> bool:
    import keyring

    if keyring.get_keyring().priority < 1:  # The library's mark of a backend that is absent or not secure.
        return False
    keyring.set_password(_SERVICE, fingerprint, key)
    return _from_keyring(fingerprint) == key


def _with_keyring(action: Callable[[], Any], patience: float) -> Any:
    """A locked keyring waits for a person, so it runs in a thread that can be left behind."""
    import threading

    outcome: list[Any] = []

    def run() -> None:
        try:
            outcome.append(action())
        except Exception as error:  # Each backend has errors of its own.
            outcome.append(error)

    if not _timed_out_at or time.monotonic() - _timed_out_at[0] > _RETRY_AFTER:
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        thread.join(patience)
        _timed_out_at[:] = [] if outcome else [time.monotonic()]
    fix = "unlock the keyring, or run jurat in the login session that has it"
    if not outcome:
        raise StorageError("the OS keyring, which holds jurat's key, did not answer in time", fix)
    if isinstance(outcome[0], Exception):
        cause = str(outcome[0]).partition(". ")[0] or type(outcome[0]).__name__
        raise StorageError(f"cannot use the OS keyring, which holds jurat's key: {cause}", fix)
    return outcome[0]


def _fingerprint(key: bytes) -> str:
    return keyed_hash(key, b"jurat fingerprint")[:8].hex()


def _line(*words: str) -> bytes:
    return " ".join([*_FORMAT, *words]).encode() + b"\n"


def _lost_key_fix(path: str) -> str:
    return f"restore the key from a backup, or move {os.path.dirname(path)} away to start with no history"
