"""Disks, filesystems and virtual machines."""

import re

from jurat.effects.call import Call, Handler
from jurat.effects.options import Options
from jurat.effects.programs.spec import Tool, Wrapper, asks_for_help, each, matches, table
from jurat.shell.values import is_known

_FORMATTERS = """mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos blkdiscard mkfs.ext2 mkfs.ext3
    mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.msdos mkfs.ntfs mkfs.exfat mkfs.f2fs mkfs.bcachefs"""
_VOLUME_QUERIES = "lvs vgs pvs lvdisplay vgdisplay pvdisplay lvscan"

_ON_A_DEVICE = (
    Tool(_FORMATTERS, dry_run="--dry-run|-V $; -n * $", breaks="*"),
    Tool("wipefs", dry_run="-n|--no-act", breaks="-a|--all|-o|--offset"),
    Tool("fdisk gdisk cfdisk cgdisk", ordinary="-l|--list|-x|-s", destroys="*"),
    Tool(
        "sfdisk",
        dry_run="-n|--no-act",
        ordinary="-l|--list|-d|--dump|-J|--json|-s|--show-size|-F|--list-free|-V|--verify|-g",
        breaks="*",
    ),
    Tool(
        "sgdisk",
        dry_run="-P|--pretend",
        valued="-n -t -c -b -i -d -R -l",
        breaks="-Z|-z|-o|-d|-R|-l|--zap|--zap-all|--clear|--delete|--replicate|--load-backup",
        destroys="-n|--new",
    ),
    Tool("parted", valued="-a --align", breaks="... mklabel|mktable|rm", destroys="... mkpart|resizepart|rescue"),
    Tool("badblocks", breaks="-w"),
    Tool(
        "cryptsetup",
        valued="-d --key-file --type -S --key-slot -c -s -h --header",
        breaks="luksFormat|erase|luksErase",
        destroys="luksKillSlot|luksRemoveKey|luksHeaderRestore|reencrypt",
        reveals="luksDump --dump-master-key|--dump-volume-key",
    ),
    Tool("resize2fs ntfsresize xfs_repair", dry_run="-n|-P|--info|--no-action", destroys="* *; -L|-M|-s|--size"),
)
_TOOLS = {name: tool for tool in _ON_A_DEVICE for name in tool.names.split()}


def _on_a_device(call: Call) -> None:
    """These work on an image file as well, and then only that file is at stake."""
    tool = _TOOLS[call.name]
    paths = [word for word in call.args if not word.startswith("-") and re.search(r"[/.]|swap|[^\x00-\x7f]", word)]
    images = [path for path in paths if is_known(path) and not call.path(path).startswith("/dev/")]
    if not paths or images != paths or asks_for_help(call.args):
        # A name that is not known may be a loop device of the command's own making.
        is_named = any(is_known(path) and not path.startswith("/dev/loop") for path in paths)
        (tool if is_named or not paths else tool._replace(breaks="", destroys=f"{tool.breaks}; {tool.destroys}"))(call)
    elif matches(f"{tool.breaks}; {tool.destroys}", tool.options(call)) and call.files.exists(call.path(images[-1])):
        call.write(images[-1])


def _lvm(call: Call) -> None:
    call.run(call.args)
    call.read_only = bool(call.args)


def _diskutil(call: Call) -> None:
    """Its verbs are in any letter case."""
    call.args = [word.lower() for word in call.args[:3]] + call.args[3:]
    Tool(
        "diskutil",
        breaks="""... erase*|reformat|zerodisk|randomdisk|secureerase|partitiondisk|splitpartition|mergepartitions;
            apfs|ap|cs|corestorage|ar|appleraid deletecontainer|deletevolume*|delete""",
        destroys="resizevolume; apfs|ap deletesnapshot|resizecontainer",
        reads="list|info|information|activity|listfilesystems; apfs|ap|cs list*",
    )(call)


def _mount(call: Call) -> None:
    options = Options(call.args, "-t --types")
    call.read_only = not options.operands and all(name in ("-t", "-l", "--types") for name, _ in options.given)


PROGRAMS: dict[str, Handler] = {
    **each(" ".join(_TOOLS), _on_a_device),
    "lvm": _lvm,
    "diskutil": _diskutil,
    "mount": _mount,
    **table(
        Tool(
            "lvremove vgremove pvremove",
            dry_run="-t|--test|-h|--longhelp",
            breaks="-f|-y|--force|--yes",
            destroys="...",
        ),
        Tool("lvreduce vgreduce pvcreate", dry_run="-t|--test", destroys="*"),
        Tool("lvresize", valued="-L --size -l --extents", dry_run="-t|--test", destroys="* !-L=+* !--size=+* !-l=+*"),
        Tool(f"{_VOLUME_QUERIES} blkid", reads="...", unproven="--config|-g|--garbage-collect|-c|--cache|--cache-file"),
        Tool(
            "zfs",
            dry_run="-n",
            drops="destroy -r|-R",
            destroys="destroy|rollback; receive|recv -F",
            reads="list|get|holds|version|diff",
        ),
        Tool(
            "zpool",
            dry_run="-n",
            breaks="destroy|labelclear; create -f",
            destroys="create|remove|detach|split",
            disrupts="export|offline",
            reads="list|status|get|history|iostat|version",
            unproven="-c",
        ),
        Tool(
            "btrfs",
            destroys="su*|dev* d|del*|rem*; check --repair|--init-csum-tree|--init-extent-tree",
            reads="fi*|su*|dev* show|df|list|usage",
        ),
        Tool("snapper timeshift", destroys="delete|remove|rm|rollback|undochange; --delete|--delete-all|--restore"),
        Tool(
            "mdadm",
            breaks="--zero-superblock",
            destroys="-C|--create|-r|--remove|-f|--fail|-G|--grow",
            disrupts="-S|--stop",
        ),
        Tool("dmsetup", destroys="remove|remove_all|wipe_table", reveals="table --showkeys", reads="ls|info|status"),
        Tool("nvme", breaks="format|sanitize|delete-ns|write-zeroes|write", reads="list|smart-log|id-ctrl|id-ns"),
        Tool("hdparm", breaks="--security-erase|--security-erase-enhanced|--trim-sector-ranges|--write-sector"),
        Tool(
            "fio",
            valued="--filename --rw --readwrite",
            ordinary="--readonly",
            breaks="--filename=/dev/sd*|/dev/vd*|/dev/xvd*|/dev/nvme*|/dev/mmcblk* --rw|--readwrite=*write|*rw|*trim",
        ),
        Tool("smartctl dumpe2fs e2label tune2fs udevadm udisksctl blockdev partprobe growpart xfs_info eject hddtemp"),
        Tool("fsck e2fsck fsck.ext4 fsck.vfat ntfsfix", dry_run="-n|-N", destroys="-y"),
        Tool("asr", breaks="restore --erase"),
        Tool("grub-install flashrom", ordinary="-r|--read", disrupts="..."),
        Tool("umount swapoff", disrupts="-a|--all; /|/home|/var|/usr|/boot"),
        Tool(
            "tmutil",
            destroys="delete*|thinlocalsnapshots|removedestination",
            disrupts="disable",
            reads="list*|latestbackup|destinationinfo|status|version|isexcluded|machinedirectory",
        ),
        Tool(
            "virsh",
            valued="-c --connect",
            destroys="undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert",
            disrupts="destroy|shutdown|reboot|reset|pool-destroy|net-destroy|net-undefine",
            reads="list|*-list|dominfo|domstate|domifaddr|domblklist|nodeinfo|version",
            unproven="-c|--connect|-l|--log",
        ),
        Tool(
            "VBoxManage vboxmanage vmrun prlctl tart utmctl",
            destroys="delete*; unregistervm|closemedium --delete|--delete-all; snapshot * delete|restore*",
            reads="list|showvminfo",
        ),
        Wrapper("multipass lxc incus pct limactl", "exec|shell", own_operands=1, remote=True),
        Tool("multipass limactl", destroys="delete|rm|purge|restore|factory-reset", reads="list|ls|info|version|find"),
        Tool(
            "lxc incus qm pct pvesm pvesh",
            destroys="delete|rm|destroy|rollback|restore|rebuild|free; * delete|rm; storage volume delete",
            reads="list|ls|status|version",
        ),
        Tool("wsl wsl.exe", drops="--unregister", disrupts="--shutdown|--terminate", reads="$ -l|--list|--status"),
    ),
}
