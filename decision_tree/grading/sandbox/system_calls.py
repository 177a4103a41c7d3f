"""The seccomp rules, which every way of confinement has."""

import ctypes
import errno
import functools
import os
import socket
import struct
import tempfile

# Landlock does not govern these, or does only in its later versions.
REFUSED_CALLS = """
    socket connect setsid setpgid truncate ptrace process_vm_readv process_vm_writev
    pidfd_open pidfd_getfd pidfd_send_signal tkill rt_sigqueueinfo rt_tgsigqueueinfo
    chown fchown lchown fchownat setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
    setpriority ioprio_set sched_setscheduler sched_setparam sched_setattr sched_setaffinity
    io_uring_setup unshare setns bpf perf_event_open userfaultfd fanotify_init memfd_create
    inotify_add_watch shmget shmat msgget msgsnd msgrcv msgctl semget semop semctl shmctl
    mq_open mq_unlink add_key request_key keyctl
""".split()  # noqa: SIM905
# These claim to succeed and do nothing, so that `shutil.copy` still works in the scratch folder.
IGNORED_CALLS = ["chmod", "fchmod", "fchmodat", "utime", "utimes", "utimensat", "futimesat"]
# openat2, fchmodat2, setxattrat, removexattrat and file_setattr, which old libseccomp cannot name.
# Their numbers are the same on every architecture, and libc falls back when they are absent.
ABSENT_CALLS = [437, 452, 463, 466, 469]
# F_SETOWN, F_SETOWN_EX and F_SETLEASE; FIOSETOWN, SIOCSPGRP, FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR.
REFUSED_COMMANDS = {"fcntl": [8, 15, 1024], "ioctl": [0x8901, 0x8902, 0x40086602, 0x401C5820]}
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER, INSTRUCTION_BYTES = 22, 38, 2, 8


def restrict_calls() -> None:
    program = ctypes.create_string_buffer(code := compiled_filter())
    header = struct.pack("HP", len(code) // INSTRUCTION_BYTES, ctypes.addressof(program))
    prctl, word = ctypes.CDLL(None, use_errno=True).prctl, ctypes.c_ulong
    if prctl(PR_SET_NO_NEW_PRIVS, word(1), word(0), word(0), word(0)) or prctl(
        PR_SET_SECCOMP, word(SECCOMP_MODE_FILTER), header
    ):
        raise OSError(f"seccomp: {os.strerror(ctypes.get_errno())}")


def restrict_signals() -> None:
    """To this process, for a Landlock that cannot."""
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    for call in ("kill", "tgkill"):
        calls.add_rule(seccomp.ERRNO(errno.EPERM), call, seccomp.Arg(0, seccomp.NE, os.getpid()))
    calls.load()


@functools.cache
def compiled_filter() -> bytes:
    """A warm process works this out once, for all its runs."""
    import pyseccomp as seccomp

    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)

    def refuse_if(call: str, argument: int, mask: int, value: int) -> None:
        calls.add_rule(refuse, call, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

    for call in REFUSED_CALLS:
        calls.add_rule(refuse, call)
    for call in IGNORED_CALLS:
        calls.add_rule(seccomp.ERRNO(0), call)
    for number in ABSENT_CALLS:
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), number)
    for call, commands in REFUSED_COMMANDS.items():
        for command in commands:
            refuse_if(call, 1, 0xFFFFFFFF, command)
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # These can send to any named socket.
        refuse_if("socketpair", 1, 0xF, kind)
    for call, flags in [("open", 1), ("openat", 2)]:  # Old Landlock lets a reader truncate.
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            refuse_if(call, flags, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
    calls.add_rule(refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))
    with tempfile.TemporaryFile() as file:
        calls.export_bpf(file)
        file.seek(0)
        return file.read()
