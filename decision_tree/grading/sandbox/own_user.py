"""Where there is no Landlock, root can give each run a user of its own, and a file tree of its own."""

import contextlib
import ctypes
import os
import socket
from collections.abc import Iterator
from pathlib import Path

# systemd and Debian give out none of these, and a rootless container has them all.
USERS = range(60706, 61184)
CLONE_NEWNS = 0x20000
MS_RDONLY, MS_REMOUNT, MS_BIND, MS_REC, MS_PRIVATE = 1, 0x20, 0x1000, 0x4000, 0x40000


@contextlib.contextmanager
def reserve_user() -> Iterator[int]:
    """One that no other run has. The hold is a socket's name, so it ends if the grader is killed."""
    import pwd

    with socket.socket(socket.AF_UNIX) as hold:
        for user in USERS:
            with contextlib.suppress(KeyError):
                if pwd.getpwuid(user):
                    continue
            try:
                hold.bind(f"\0decision-tree-user-{user}")
            except OSError:
                continue
            yield user
            return
    raise OSError(f"The users {USERS[0]} to {USERS[-1]} are all taken.")


def become(user: int, scratch: str) -> None:
    for path in [Path(scratch), *Path(scratch).rglob("*")]:
        os.chown(path, user, user)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def enter_private_root(scratch: str, readable: list[str]) -> None:
    """From now on the only files are the `readable` ones and `scratch`, which we must be in."""
    _call("unshare", CLONE_NEWNS)
    _mount(None, "/", MS_REC | MS_PRIVATE)
    _call("mount", b"tmpfs", os.fsencode(scratch), b"tmpfs", ctypes.c_ulong(0), b"mode=755")
    mask, shown = os.umask(0o022), list[Path]()
    for path in sorted({Path(p) for p in [*readable, os.devnull] if not p.endswith("/.")}):
        if path.exists() and not (shown and path.is_relative_to(shown[-1])):
            _mount(str(path), place := _place(scratch, path), MS_BIND | MS_REC)
            kept = os.statvfs(place).f_flag & (os.ST_NOSUID | os.ST_NODEV | os.ST_NOEXEC)
            _mount(None, place, MS_REMOUNT | MS_BIND | MS_RDONLY | kept)
            shown.append(path)
    for folder in {above for path in shown for above in path.parents}:
        for link in (entry.path for entry in os.scandir(folder) if entry.is_symlink()):
            with contextlib.suppress(OSError):  # Such as /lib, which leads to /usr/lib.
                os.symlink(os.readlink(link), scratch + link)
    _mount(".", _place(scratch, Path(scratch)), MS_BIND)  # We are still beneath the new root.
    os.chroot(scratch)
    os.chdir(scratch)
    os.umask(mask)


def _place(root: str, path: Path) -> str:
    """Something of the same kind as `path`, to mount it on."""
    place = Path(f"{root}{path}")
    (place if path.is_dir() else place.parent).mkdir(parents=True, exist_ok=True)
    place.touch()
    return str(place)


def _mount(source: str | None, target: str, flags: int) -> None:
    given = source and os.fsencode(source)
    _call("mount", given, os.fsencode(target), None, ctypes.c_ulong(flags), None)


def _call(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(f"{name}: {os.strerror(ctypes.get_errno())}")
