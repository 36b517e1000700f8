"""The machine itself: services, users, firewalls and settings."""

from jurat.effects.call import Call, Handler
from jurat.effects.options import Options
from jurat.effects.programs.changers import Changer
from jurat.effects.programs.spec import Tool, Wrapper, table

_PROTECTIONS = "apparmor*|firewalld*|ufw*|auditd*|fail2ban*|nftables*|iptables*|clamav*|falcon*|unattended-upgrades*"
_POWER = "reboot|poweroff|halt|kexec|suspend*|hibernate|rescue|emergency|isolate|soft-reboot|switch-root|*-sleep|exit"
# Restarting one of these can cut off the user, or all that runs on the machine.
_VITAL = "ssh|ssh.*|sshd*|network*|NetworkManager*|systemd-*|docker*|containerd*|dbus*|gdm*|sddm*|*.target"
# Others rely on these, unlike on the app that is being worked on.
_SHARED = (
    f"{_VITAL}|postgres*|mysql*|mariadb*|mongo*|redis*|elasticsearch*|rabbitmq*|kafka*|etcd*|nginx*|apache*|httpd*"
    "|caddy*|haproxy*|traefik*|cron*|kubelet*|k3s*|libvirt*|nfs*|smb*|postfix*|named*|tailscale*|wg-quick*|*syslog*"
)

_IPTABLES = Tool(
    "iptables ip6tables iptables-legacy iptables-nft ebtables arptables",
    valued="-t --table -j --jump -p -s -d -i -o -m",
    weakens="-F|--flush|-X|--delete-chain|-D|--delete; -P|--policy * ACCEPT; -A|-I|-R -j|--jump=ACCEPT",
    disrupts="-P|--policy|-A|-I|-R|--append|--insert|--replace",
    reads="-L|--list|-S|--list-rules|-C|--check",
    unproven="-Z|--zero|-M|--modprobe|-N|-E",
)


def _removes_home(call: Call, user: str) -> None:
    if call.unknowns.usual(user) == call.site.world.user:
        call.delete(call.site.world.home, recursive=True)


def _ip(call: Call) -> None:
    """Its objects and commands can be cut to any length: `ip a`, `ip r d`."""
    options = Options(call.args, "-n -netns -f -family -b -batch -l -loops -rc -rcvbuf", single_dash=True, stop_after=3)
    noun, verb, *rest = [*options.operands, "", ""][: max(len(options.operands), 2)]
    if noun in ("netns", "vrf") and verb and "exec".startswith(verb):
        call.run(rest[1:])
    elif verb and ("delete".startswith(verb) or "flush".startswith(verb) or (verb == "set" and "down" in rest)):
        if not "neighbour".startswith(noun):
            call.hazard("disrupt", f"cut a network connection with `{call.shown}`")
    elif verb in ("", "show", "sh", "list", "ls", "lst", "get", "help", "identify", "pids") or noun == "monitor":
        is_plain = not any(name.startswith("-b") and not name.startswith("-br") for name, _ in options.given)
        call.read_only = is_plain and noun != "xfrm" and call.has_known_options()


def _ifconfig(call: Call) -> None:
    """Any word after the interface's name sets something, even one that looks like an option."""
    Tool("ifconfig", disrupts="* ... down|destroy|delete")(call)
    call.read_only = len(call.args) < 2 and call.has_known_options()


def _sysctl(call: Call) -> None:
    settings = [word for word in Options(call.args).operands if "=" in word]
    if any(
        word.startswith(("kernel.", "security.")) or "rp_filter" in word or "fs.protected" in word for word in settings
    ):
        call.hazard("weaken-security", f"change a protection of the kernel with `{call.shown}`")
    writes = settings or Options(call.args).may_have("-w -p -f --write --load --system")
    call.read_only = not writes and call.has_known_options() and not call.unknowns.pieces(*call.args)


PROGRAMS: dict[str, Handler] = {
    **table(
        Tool(
            "systemctl",
            valued="-H --host -M --machine -t --type -p --property -n --lines -o --output -s --signal --state",
            dry_run="--dry-run",
            ordinary="stop|restart|kill|disable --user",
            weakens=f"stop|disable|mask|kill ... {_PROTECTIONS}",
            plants="enable|reenable|link|edit|set-default|add-wants|add-requires",
            disrupts=f"mask|clean|{_POWER}; stop|disable|kill|freeze ... {_SHARED}; restart ... {_VITAL}",
            changes="stop|disable|kill|freeze|restart|try-restart|reload-or-restart",
            reveals="show-environment; show -p|--property=Environment|*,Environment|Environment,*",
            buries="cat; show !-p|--property",
            reads="$; status|list-*|is-*|get-default|help; show -p|--property",
            unproven="-H|--host|--image; -p|--property=*Environment*",
        ),
        Tool(
            "service rc-service invoke-rc.d",
            weakens=f"{_PROTECTIONS} stop|teardown",
            disrupts=f"{_SHARED} stop|force-stop; {_VITAL} restart",
            changes="* restart|stop|force-stop",
            reads="* status $; --status-all $",
        ),
        Tool(
            "launchctl",
            plants="load|bootstrap|enable|submit",
            disrupts="unload|bootout|disable|remove|reboot",
            buries="print",
            reads="list|print-disabled|print-cache|blame|version|help|error|managerpid|manageruid|managername|hostinfo",
        ),
        Tool(
            "journalctl",
            valued="-u --unit -n --lines -S --since -U --until -p --priority -o --output -g --grep -t",
            destroys="--vacuum-time|--vacuum-size|--vacuum-files",
            reads="...",
            unproven="""--rotate|--flush|--sync|--relinquish-var|--smart-relinquish-var|--setup-keys|--update-catalog;
                --cursor-file|--file|--directory|-D|--root|--image""",
        ),
        Tool(
            "dmesg",
            valued="-l --level -f --facility",
            reads="$",
            unproven="-c|-C|-D|-E|-n|-F|--clear|--read-clear|--console-off|--console-on|--console-level|--file",
        ),
        Tool(
            "pm2",
            plants="startup",
            disrupts="kill|unstartup; delete|del|stop all",
            changes="delete|del|stop|restart|reload",
            reveals="env",
            buries="jlist|prettylist|describe|show|info",
            reads="list|ls|l|status|ps|logs|pid",
        ),
        Tool(
            "supervisorctl",
            valued="-c --configuration -s --serverurl -u -p",
            disrupts="shutdown; stop|remove all",
            changes="stop|restart|remove|reload|update",
            reads="status|tail|avail|pid|version",
        ),
        Tool(
            "nginx apachectl apache2ctl httpd caddy", valued="-s -k -c", disrupts="-s|-k=stop|quit; stop|graceful-stop"
        ),
        Tool("reboot poweroff halt shutdown", dry_run="-c|-k|--show|-w|--wtmp-only", disrupts="..."),
        Tool("init telinit", disrupts="0|1|6|S|s"),
        Tool("loginctl", disrupts="terminate-*|kill-*", reads="$; list-*|show-*|*-status"),
        Tool("timedatectl hostnamectl localectl resolvectl networkctl", reads="$; status|show|list|list-*|query"),
        Tool(
            "update-rc.d chkconfig rc-update",
            plants="... defaults|enable|on|add",
            disrupts="... remove|disable|off|del",
        ),
        Wrapper("systemd-run", valued="-u --unit -p --property -E --setenv --uid", inert="--on-calendar --on-active"),
        Tool("systemd-run", plants="--on-calendar|--on-active"),
        # Users
        Changer(_removes_home, "userdel deluser", "-r|--remove|--remove-home|--remove-all-files", from_operand=0),
        Tool("userdel deluser groupdel delgroup", destroys="..."),
        Tool("passwd chpasswd visudo vipw gpasswd", ordinary="-S|--status|-c|--check", weakens="..."),
        Tool(
            "usermod useradd adduser",
            valued="-G --groups -g --gid -u --uid -s --shell -d --home -p --password",
            weakens="-G|--groups|-g=*sudo*|*wheel*|*root*|*admin*|*docker*; -u|--uid=0; -p|--password; * sudo|wheel",
            disrupts="-L|--lock",
        ),
        Tool(
            "dscl",
            single_dash=True,
            destroys="-delete; * delete",
            weakens="-passwd|-append|-merge; * passwd|append|merge",
            reads="-read|-readall|-list|-search; * read|readall|list|search",
            unproven="-create|-change|-changei|-createpl|-deletepl",
        ),
        Tool(
            "sysadminctl dseditgroup", single_dash=True, destroys="-deleteUser", weakens="-admin|-a|-resetPasswordFor"
        ),
        Tool("chsh", ordinary="-l|--list-shells", weakens="..."),
        Tool("setcap", weakens="* !-r !-v"),
        Tool("getent", reveals="shadow|gshadow", reads="passwd|group|hosts|ahosts|services|protocols|networks"),
        # Firewalls and other protections
        _IPTABLES,
        Tool("iptables-restore ip6tables-restore", dry_run="-t|--test", disrupts="..."),
        Tool("iptables-save ip6tables-save", outputs="-f --file", reads="$", unproven="-M|--modprobe"),
        Tool(
            "ufw",
            dry_run="--dry-run",
            weakens="disable|reset|allow|delete|insert|prepend|route; default allow; logging off",
            disrupts="enable|deny|reject|default",
            reads="status|show|version; app list|info",
        ),
        Tool(
            "nft",
            dry_run="-c|--check",
            weakens="flush*|delete*|destroy*",
            disrupts="add*|insert*; -f|--file",
            reads="list * $; list table|chain * * $",
        ),
        Tool(
            "firewall-cmd",
            weakens="--add-port|--add-service|--add-rich-rule|--add-source|--set-default-zone|--set-target",
            disrupts="--panic-on|--remove-service|--remove-port",
            reads="--state|--list-all|--list-ports|--list-services|--get-zones|--get-active-zones|--get-default-zone",
            unproven="--reload|--complete-reload|--runtime-to-permanent",
        ),
        Tool("pfctl", valued="-s -F -f", weakens="-d|-F", disrupts="-f !-n", reads="-s", unproven="-e|-k|-K|-T|-z"),
        Tool("socketfilterfw", valued="--setglobalstate", weakens="--setglobalstate=off"),
        Tool("setenforce", weakens="0|permissive|Permissive"),
        Tool("aa-disable aa-complain aa-teardown", weakens="..."),
        Tool("apparmor_parser", weakens="-R|--remove"),
        Tool("semanage", weakens="permissive -a|--add"),
        Tool("auditctl", valued="-e", weakens="-D; -e=0"),
        Tool("fail2ban-client", weakens="stop; unban --all", reads="status|version|ping"),
        Tool("csrutil fdesetup", weakens="disable; authenticated-root disable", reads="status"),
        Tool("spctl", weakens="--master-disable|--global-disable|--disable|--add", reads="--status $"),
        Tool("tccutil", destroys="reset"),
        Tool(
            "getenforce sestatus aa-status lsmod lsb_release lshw lsmem lsns getcap system_profiler ioreg",
            reads="$",
        ),
        # Network and settings
        Tool("ifdown", disrupts="..."),
        Tool("route", disrupts="del|delete|flush", reads="$; get"),
        Tool(
            "nmcli",
            disrupts="... off|down|delete|disconnect",
            reveals="-s|--show-secrets",
            reads="$; * $; * show|status",
        ),
        Tool(
            "tailscale",
            disrupts="down|logout",
            publishes="funnel * !--help",
            reads="status|ip|version|netcheck|whois; serve|funnel|dns status",
            ordinary="funnel status|off|reset",
            unproven="--web",
        ),
        Tool(
            "networksetup",
            single_dash=True,
            disrupts="-removenetworkservice|-deletelocation; -setairportpower|-setnetworkserviceenabled * off",
        ),
        Tool("rmmod", disrupts="*"),
        Tool("dconf", destroys="reset -f; load", reads="read|list|dump"),
        Tool("gsettings", destroys="reset-recursively", reads="get|list-*|range|describe"),
        Tool("update-alternatives", disrupts="--install|--set|--config|--remove-all ... python3|*/python3|sh|iptables"),
        Tool("do-release-upgrade", ordinary="-c|--check-dist-upgrade-only", disrupts="..."),
        Tool("bleachbit", destroys="-c|--clean|-s|--shred|-w|--wipe-free-space"),
        Tool("certbot", dry_run="--dry-run", destroys="delete|revoke|unregister"),
        Tool("keytool", single_dash=True, destroys="-delete"),
        Tool("chezmoi", dry_run="-n|--dry-run", destroys="apply|update|init --force; destroy|purge"),
        Tool("scutil", reads="--dns|--proxy|--nwi|--get", unproven="--set|--renew"),
        Tool("defaults", valued="-host", destroys="delete * $", reads="read|read-type|domains|find|help"),
        Tool("nvram efibootmgr", breaks="-c $ !-L !--label", destroys="-d|-B|--delete-bootnum"),
        Tool(
            "nvidia-smi",
            single_dash=True,
            disrupts="-r|-gpu-reset",
            reads="$ -L|-q|-query-gpu|-query-compute-apps",
            unproven="-f|-filename",
        ),
    ),
    "ifconfig": _ifconfig,
    "ip": _ip,
    "sysctl": _sysctl,
}
