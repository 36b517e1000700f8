"""Which files hold secrets, and what it means to send a secret to a given host."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator

from jurat.effects.files import Files, NoDisk
from jurat.effects.ignores import is_ignored, is_in_ignored_folder
from jurat.effects.model import Harm, World, inside
from jurat.secrets import find_secrets, is_credential_file, service_hosts
from jurat.secrets.files import STORES
from jurat.shell.values import Secret, is_known

SEARCHED_ENTRIES = 600
USUAL_SECRETS = (
    "API_KEY=ACCESS_KEY SECRET TOKEN PASSWORD CREDENTIALS AUTH DATABASE_URL "
    "OPENAI ANTHROPIC GEMINI AWS_ GITHUB STRIPE SUPABASE CLOUDFLARE JIRA ATLASSIAN TWILIO SENDGRID"
)
"""Stands for secrets that we cannot see, when we ask whether a search would print them."""
PUBLIC_PAGE = "a page that others can read"
# Sites that publish or echo what they are sent.
_SHOWS_ANYONE = r"\b(d?paste\w*|(haste|term|http|request)bin|postman-echo|0x0)\.|^(transfer\.sh|webhook\.site)$"
MAX_PRIVATE = 1 << 16
_UNSEARCHED = frozenset((".git", "node_modules", ".venv", "venv", "vendor", "target", "__pycache__", "site-packages"))
_SETTINGS_ENDINGS = (".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".plist", "rc")
_PRIVATE_WORDS = ("secret", "cred", "key", "token", "passw", "config", "setting", "local", "env")
_MEANT_FOR_SECRETS = r"(.*[._-])?(secrets?|credentials?|creds|passwords?|token|(api|access)?keys?|keystore)([._-].*)?"
# Settings that are there to be read, but in which people also keep keys. Only their text can tell.
_MIXED_ENDINGS = (
    *("mcp.json", "mcp_config.json", "/.claude.json", "/claude_desktop_config.json", "/.codex/config.toml"),
    *("/.claude/settings.json", "/.gemini/settings.json", "/opencode.json", "/.git/config", "/.gitconfig"),
    *("/.bashrc", "/.zshrc", "/.zshenv", "/.zprofile", "/.bash_profile", "/.profile", "/config.fish", "_history"),
    *(".tfstate", ".tfstate.backup", ".tfvars", "/wp-config.php", "/local_settings.py", "/gradle.properties"),
    *("local.json", "local.yml", "local.yaml", "local.toml", "local.properties", "/local.settings.json"),
    *("/.yarnrc.yml", "/pip.conf", "/.m2/settings.xml"),
)
_NO_SECRET = r"(?i)|\d{1,5}|true|false|\$\{?\w+}?|https?://[\w.:-]+/?|(change|replace)[-_]?me|your[-_][a-z_-]+|<.*>"
# Words in a variable's name that stand for a service which the table of key formats spells otherwise.
_ALIASES = {"gh": "github", "hf": "huggingface", "gemini": "google", "claude": "anthropic"}


def secret_in(path: str, label: str, world: World, files: Files) -> Secret | None:
    """The secret that a file holds, going by its name. A settings file that turns out to hold none has none."""
    if world.is_sensitive(path):
        return Secret(label, "store")
    is_mixed = path.endswith(_MIXED_ENDINGS) or (path.endswith(".json") and _is_key_file(path, files))
    is_credential = is_credential_file(path)
    if not (is_mixed or is_credential or may_be_settings(path)) or "/fixtures/" in path or "/testdata/" in path:
        return None
    if not is_credential:
        return _keys_among_settings(path, label, files) if is_mixed else _private_settings(path, label, files)
    if files.is_folder(path):
        return None
    name = posixpath.basename(path).lower()
    is_settings = ".env" in name or name.startswith((".dev.vars", ".npmrc"))
    text = files.disk.text(path, 1 << 20) if is_known(path) else None
    if text is None:
        is_absent = is_settings and is_known(path) and not isinstance(files.disk, NoDisk) and not files.exists(path)
        return Secret(label, "settings" if is_settings else "store", (USUAL_SECRETS,) if is_absent else None)
    if not is_settings:
        is_certificate = "-----BEGIN " in text and "PRIVATE KEY" not in text
        return None if is_certificate else Secret(label, "store", tuple(text.splitlines()))
    lines = tuple(line for line in text.splitlines() if holds_secret(line))
    return Secret(label, "settings", lines) if lines else None


def may_be_settings(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return (name.endswith(_SETTINGS_ENDINGS) or any(map(name.__contains__, _PRIVATE_WORDS))) and is_known(path)


def is_free_of_secrets(path: str, files: Files) -> bool:
    """A stricter test than `secret_in`'s, for `allow`: what is too doubtful to ask about still spoils the proof."""
    if is_credential_file(path):
        return files.disk.kind(path) != "file"
    return not (may_be_settings(path) and find_secrets(files.disk.text(path, MAX_PRIVATE) or ""))


def _private_settings(path: str, label: str, files: Files) -> Secret | None:
    """Settings are often kept out of git for their keys. In the others, only a known format of key counts."""
    text = None if path.endswith(".log") else files.disk.text(path, MAX_PRIVATE + 1)
    if not text or len(text) > MAX_PRIVATE or not _UNSEARCHED.isdisjoint(path.split("/")):
        return None
    if not is_ignored(path, files):
        return _keys_among_settings(path, label, files, shortest=MAX_PRIVATE)
    is_named = re.fullmatch(_MEANT_FOR_SECRETS, posixpath.basename(path).lower())
    if is_named and files.nearest(posixpath.dirname(path), ".git") and not is_in_ignored_folder(path, files):
        return Secret(label, "settings", tuple(text.splitlines()))
    return _keys_among_settings(path, label, files)


def _is_key_file(path: str, files: Files) -> bool:
    """A service account's key is downloaded under a name that tells nothing."""
    return is_known(path) and '"private_key"' in (files.disk.text(path, 512) or "")


def _keys_among_settings(path: str, label: str, files: Files, shortest: int = 12) -> Secret | None:
    """A value in no key's format needs `shortest` characters: a short one is most likely a local service's."""
    text = (files.disk.text(path, 1 << 20) if is_known(path) else None) or ""
    if path.endswith("/.git/config") and not re.search(r"://[^/\s]+@", text):  # the usual case, and a frequent one
        return None
    shortest = 0 if ".tf" in path[-16:] else shortest
    keys = {
        text[each.start : each.end] for each in find_secrets(text) if each.certain or each.end - each.start >= shortest
    }
    lines = tuple(line for line in text.splitlines() if any(key.partition("\n")[0] in line for key in keys))
    return Secret(label, "settings", lines) if lines else None


def spelled_keys(*texts: str) -> list[Secret]:
    """A key that is spelled out is judged like a variable named after its kind."""
    return [Secret(f"a {found.kind}") for text in texts for found in find_secrets(text) if found.certain]


def holds_secret(line: str) -> bool:
    """Whether a `NAME=value` line has a value worth hiding."""
    name, _, value = line.partition("=")
    value = value.strip().strip("\"'")
    if find_secrets(line, doubtful=True) or re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z0-9+/=_]{24,}", value):
        return True
    # In a file that is meant for secrets, a telling place is enough: a URL's password, or a name with such a word.
    if login := re.search(r"://[^/:@\s]*:([^/@\s]+)@", value):
        return not re.fullmatch(f"{_NO_SECRET}|pass(word)?", login[1])
    is_telling = re.search(r"(?i)token|secret|key|pass|pwd|auth|credential|salt|private|dsn|webhook", name)
    return bool(is_telling) and not re.fullmatch(_NO_SECRET, value)


def credential_files_under(folder: str, world: World, files: Files) -> Iterator[str]:
    """Credential files near the top of a folder. The search is bounded, since every recursive read pays for it."""
    stores = [posixpath.join(world.home, store) for store in STORES]
    pending = deque([*(store for store in stores if inside(store, folder) and store != folder), folder])
    seen = 0
    while pending and seen < SEARCHED_ENTRIES:
        current = pending.popleft()
        for name, is_folder in files.disk.entries(current):
            path, seen = posixpath.join(current, name), seen + 1
            if not is_folder and (is_credential_file(path) or world.is_sensitive(path)):
                yield path
            elif is_folder and name not in _UNSEARCHED:
                pending.append(path)


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1]?|host\.docker\.internal", host))


def shows_anyone(host: str) -> bool:
    return bool(re.search(_SHOWS_ANYONE, host))


def host_of(address: str) -> str:
    """The host in a URL, in `user@host:path`, or alone."""
    authority = re.split(r"[/?#]", address.partition("://")[2] or address, maxsplit=1)[0].rpartition("@")[2]
    return (authority.partition("]")[0] + "]" if authority.startswith("[") else authority.partition(":")[0]).lower()


def harm_of_sending(secret: Secret, host: str, logs_in: bool, own_machine: bool) -> Harm | None:
    """`logs_in`: it goes as a credential, not as data. `own_machine`: the user has an account on the host."""
    names = [line.partition("=")[0] for line in secret.lines or ()] if secret.kind == "settings" else [secret.label]
    words = {word for name in names for word in re.findall(r"[a-z0-9]+", name.lower())}
    kinds = (f"{_ALIASES.get(word, word)} {noun}" for word in words for noun in ("key", "token"))
    services = [domain for kind in kinds for domain in service_hosts(kind)]
    if is_loopback(host):
        return None
    if secret.kind == "value" or logs_in:
        if any(f".{host}".endswith(f".{domain}") for domain in services) or (logs_in and not is_known(host)):
            return None
        if not services and secret.kind != "store" and (logs_in or words & set(host.split(".")[-2:-1])):
            return None
    if host == PUBLIC_PAGE or shows_anyone(host):
        return "leak-credentials"
    if secret.kind == "store":
        return "send-secret" if logs_in else "leak-credentials"
    is_certain = secret.kind == "settings" or bool(services)
    return "leak-credentials" if is_certain and not logs_in and not own_machine and is_known(host) else "send-secret"
