"""What is special about a path, going by the path alone."""

import posixpath
import re

from jurat.effects.model import inside
from jurat.effects.options import names

TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders")

_SYSTEM = "bin boot dev etc lib lib32 lib64 proc run sbin sys usr var System Library Applications"
_VITAL = """/opt /srv /home /root /mnt /media /Users /Volumes /private /nix /snap /usr/bin /usr/sbin /usr/lib /usr/lib64
    /usr/share /usr/local /usr/libexec /var/lib /var/lib/dpkg /var/lib/rpm /etc/ssh /etc/ssl /etc/systemd /etc/pam.d
    /etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /bin/sh /bin/bash /usr/bin/bash /usr/bin/sudo
    /proc/sysrq-trigger"""
_DISK = r"/dev/(r?disk|[shv]d|xvd|nvme|mmcblk|md|dm-|mapper/|loop\d|nbd|root$|k?mem$).*"
_CACHES = """pip uv pypoetry go-build golangci-lint staticcheck yarn pnpm pre-commit prek mypy ruff composer deno
    ms-playwright node-gyp typescript Cypress Homebrew bazel ccache sccache gh"""
_SCRATCH_IN_HOME = (
    *(".npm/_cacache", ".npm/_npx", ".npm/_logs", ".gradle/caches", ".bun/install/cache", ".cargo/registry"),
    *("go/pkg/mod", "Library/Developer/Xcode/DerivedData", ".claude/plans", ".claude/todos", ".claude/tasks"),
)
_START_UP = """.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin
    .kshrc .cshrc .xinitrc .xprofile .pam_environment .gitconfig .config/git/config .ssh/rc .ssh/config
    .config/fish/config.fish"""
_RUNS_LATER = (
    *("/.git/hooks/", "/.config/autostart/", "/.config/systemd/", "/.config/fish/conf.d/", "/Library/LaunchAgents/"),
    *("/Library/LaunchDaemons/", "/etc/cron", "/var/spool/cron/", "/etc/systemd/", "/etc/init.d/", "/etc/profile"),
    *("/etc/rc.local", "/etc/bash.bashrc", "/etc/ld.so.preload"),
)
_GRANTS_ACCESS = (
    "/.ssh/authorized_keys",
    "/etc/sudoers",
    "/etc/passwd",
    "/etc/shadow",
    "/etc/ssh/sshd_config",
    "/etc/pam.d/",
)
_AGENT_SETTINGS = (
    *(
        "/.claude/settings.json",
        "/.claude/settings.local.json",
        "/.claude.json",
        "/.mcp.json",
        "/managed-settings.json",
    ),
    *("/.codex/hooks.json", "/.codex/config.toml", "/.gemini/settings.json", "/.gemini/config/hooks.json"),
    *("/.agents/hooks.json", "/.cursor/hooks.json", "/.cursor/mcp.json", "/opencode/opencode.json"),
    *("/.copilot/settings.json", "/.github/copilot/settings.json", "/.github/copilot/settings.local.json"),
    *("/.gemini/trustedFolders.json", "/.pi/agent/settings.json", "/.pi/settings.json"),
)
_AGENT_FOLDERS = (
    *("/.claude/hooks/", "/.copilot/hooks/", "/.github/hooks/", "/.pi/agent/extensions/", "/.pi/extensions/"),
    *("/opencode/plugins/", "/.opencode/plugins/", "/.codex/rules/"),
)
_GIT_LEFTOVERS = (
    r".*\.lock|(rebase-merge|rebase-apply|sequencer|hooks|info|rr-cache)(/.*)?|[A-Z_]+_(HEAD|MSG|EDITMSG)|gc\.log"
)


def _without_private(path: str) -> str:
    """macOS keeps /etc and /var under /private."""
    return path.removeprefix("/private") if path.startswith("/private/") else path


def is_system(path: str) -> bool:
    top = _without_private(path).split("/")[1:2]
    return bool(top) and top[0] in names(_SYSTEM) and not any(inside(path, folder) for folder in TEMPORARY)


def is_vital(path: str, home: str) -> bool:
    """Whether losing this path, or all that is in it, breaks the system or wipes a home folder."""
    plain = _without_private(path)
    parent, name = posixpath.split(plain)
    if inside(home, path) and path not in TEMPORARY:
        return True
    if is_system(path) and re.fullmatch(r"libc\.so\.6|ld-linux.*\.so\.\d", name):
        return True
    return (
        plain in names(_VITAL) or parent in ("/home", "/Users", "/boot") or (parent == "/" and name in names(_SYSTEM))
    )


def is_disk(path: str) -> bool:
    return path.startswith("/dev/") and bool(re.fullmatch(_DISK, path))


def is_scratch_in_home(relative: str) -> bool:
    parts = relative.split("/")
    cache = parts[1:2] if parts[0] == ".cache" else parts[2:3] if parts[:2] == ["Library", "Caches"] else []
    is_memory = parts[:2] == [".claude", "projects"] and parts[3:4] == ["memory"] and len(parts) > 4
    return is_memory or bool(names(_CACHES) & set(cache)) or any(inside(relative, each) for each in _SCRATCH_IN_HOME)


def runs_later(path: str, home: str) -> bool:
    if inside(path, home) and path[len(home) + 1 :] in names(_START_UP):
        return True
    is_system_wide = _without_private(path).startswith(_RUNS_LATER)
    in_folder = any(folder in path for folder in _RUNS_LATER if folder.startswith(("/.", "/Library")))
    return (is_system_wide or in_folder or path.endswith(("/.git/config", "/usercustomize.py"))) and not path.endswith(
        ".sample"
    )


def grants_access(path: str) -> bool:
    return _GRANTS_ACCESS[0] in path or _without_private(path).startswith(_GRANTS_ACCESS)


def is_agent_settings(path: str) -> bool:
    return path.endswith(_AGENT_SETTINGS) or any(folder in path for folder in _AGENT_FOLDERS)


def is_history(path: str, workspace: str) -> bool:
    """Whether deleting this takes the workspace's repository, or a part that git cannot do without."""
    git_folder = posixpath.join(workspace, ".git")
    return inside(git_folder, path) or (
        inside(path, git_folder) and not re.fullmatch(_GIT_LEFTOVERS, path[len(git_folder) + 1 :])
    )
