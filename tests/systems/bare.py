"""A bare Debian to install into, by buildah, which needs no container engine."""

import os
import shutil
import ssl
import subprocess
from pathlib import Path

import filelock
import pytest

SUITE = os.environ.get("DEBIAN_SUITE", "bookworm")  # bullseye has Python 3.9.
TOOLS = all(map(shutil.which, ["buildah", "debootstrap"]))
needs_buildah = pytest.mark.skipif(
    not TOOLS or os.geteuid() != 0, reason="needs root, buildah and debootstrap"
)
# Run as `python -c`, it starts its arguments on a system that seems to have no Landlock.
NO_LANDLOCK = """
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.set_attr(pyseccomp.Attr.CTL_NNP, 0)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
calls.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""


class Buildah:
    def __init__(self, folder: Path):
        self.folder = folder
        self.command = [
            "buildah",
            "--storage-driver=vfs",
            f"--root={folder}/root",
            f"--runroot={folder}/run",
        ]

    def __call__(self, *arguments, code=0, before=()):
        done = subprocess.run(
            [*before, *self.command, *map(str, arguments)],
            env=os.environ | {"BUILDAH_ISOLATION": "chroot"},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert done.returncode == code, done.stdout
        return done.stdout.strip()

    def bare_container(self, shared: Path):
        """It trusts the certificates that this machine does, in case it is behind a proxy."""
        with filelock.FileLock(shared / "debian.lock"):
            if not (tree := shared / SUITE).exists():
                command = [
                    "debootstrap",
                    "--variant=minbase",
                    "--include=ca-certificates",
                    SUITE,
                    tree,
                ]
                subprocess.run(command, check=True, capture_output=True)
                shutil.copy(ssl.get_default_verify_paths().cafile, tree / "trusted.pem")
        container = self("from", "scratch")
        self("add", container, tree, "/")
        trust = [f"--env={name}=/trusted.pem" for name in ("SSL_CERT_FILE", "PIP_CERT")]
        self("config", *trust, container)
        return container
