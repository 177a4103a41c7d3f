"""Confine this process, and all that it starts, for good. docs/confinement.md has the reasons."""

import contextlib
import ctypes
import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from .own_user import become, enter_private_root
from .system_calls import compiled_filter, restrict_calls, restrict_signals

FIRST_LANDLOCK_WITH_SIGNALS = 6
CAPABILITY_VERSION = 0x20080522


class Way(NamedTuple):
    """What keeps student code from files. Every way has seccomp too."""

    landlock: int = 0  # The version whose rules are used. Without it, each run has its own user.
    private_root: bool = False  # Whether that user is in a file tree of only what it may read.

    def __str__(self) -> str:
        if self.landlock:
            return f"Landlock {self.landlock}"
        return f"a separate user {'in a private root' if self.private_root else 'under file modes'}"


def landlock_version() -> int:
    """0 where there is none."""
    with contextlib.suppress(Exception):
        import py_landlock

        return int(py_landlock.get_abi_version())
    return 0


def ways() -> list[Way]:
    """Those worth trying here, strongest first."""
    if sys.platform != "linux":
        return []
    newest = landlock_version()
    # Some RHEL 9 kernels report version 6, and refuse its rule on signals.
    versions = sorted({newest, min(newest, FIRST_LANDLOCK_WITH_SIGNALS - 1)} - {0}, reverse=True)
    return [*map(Way, versions), Way(private_root=True), Way()]


def enter(
    kit: str, scratch: str, limits: dict[str, int], way: list | None, user: int, readable: list[str]
) -> None:
    """Move into `scratch` under `limits`. Unless `way` is None, shut out all but what is `readable`."""
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    if sys.platform == "linux":
        _set_limits(limits)
    if way is None:
        return
    compiled_filter()  # It looks for its library, which takes rights that soon go.
    (landlock, private_root), readable = Way(*way), [*readable, kit]
    if private_root:
        enter_private_root(scratch, readable)
    if not landlock:
        become(user, scratch)
    _drop_capabilities()
    if landlock:
        _restrict_files(scratch, readable, landlock)
    restrict_calls()
    if 0 < landlock < FIRST_LANDLOCK_WITH_SIGNALS:
        restrict_signals()


def _set_limits(limits: dict[str, int]) -> None:
    import resource

    for kind, limit in [
        (resource.RLIMIT_DATA, limits["memory"]),
        (resource.RLIMIT_FSIZE, limits["file"]),
        (resource.RLIMIT_CPU, limits["cpu"]),
        (resource.RLIMIT_CORE, 0),
    ]:
        hard = resource.getrlimit(kind)[1]
        allowed = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (allowed, allowed))
    with contextlib.suppress(
        OSError
    ):  # If memory runs out, this process goes and the grader stays.
        Path("/proc/self/oom_score_adj").write_text("1000")


def _drop_capabilities() -> None:
    """In case the grader runs as root."""
    header, none = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None, use_errno=True).capset(header, none):
        raise OSError(ctypes.get_errno(), "capset failed")


def _restrict_files(scratch: str, readable: list[str], landlock: int) -> None:
    from py_landlock import AccessFs, landlock_sys, prctl
    from py_landlock.abi import ABIVersion, get_supported_fs, get_supported_scope

    # The library's high-level class would resolve these hundreds of paths again for each student.
    version = ABIVersion(landlock)
    everything = get_supported_fs(version)
    attributes = landlock_sys.RulesetAttr()
    attributes.handled_access_fs, attributes.scoped = everything, get_supported_scope(version)
    ruleset = landlock_sys.create_ruleset(attributes)
    read_file = AccessFs.READ_FILE | AccessFs.EXECUTE
    read_folder = read_file | AccessFs.READ_DIR
    rules = {scratch: everything, os.devnull: AccessFs.READ_FILE | AccessFs.WRITE_FILE}
    for path in readable:
        if path.endswith("/."):  # Its names can be listed, as `import` needs, but no more.
            rules[path] = AccessFs.READ_DIR
        elif os.path.exists(path):
            rules[path] = read_folder if os.path.isdir(path) else read_file
    for path, access in rules.items():
        rule = landlock_sys.PathBeneathAttr()
        rule.allowed_access, rule.parent_fd = access, os.open(path, os.O_PATH)
        landlock_sys.add_rule(ruleset, rule)
        os.close(rule.parent_fd)
    prctl.set_no_new_privs()
    landlock_sys.restrict_self(ruleset, None)
    os.close(ruleset)
