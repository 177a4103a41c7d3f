"""Each guard under each way of confinement, against a file, process or listener made here."""

import os
import socket
import subprocess
import sys

import pytest
from helpers import can_mount, ends

from decision_tree.grading.sandbox.confine import Way, landlock_version
from decision_tree.grading.sandbox.launcher import Launcher, launch_options
from decision_tree.grading.sandbox.process import Died, Process
from decision_tree.grading.sandbox.readable import readable_paths
from decision_tree.grading.settings import Grading

# The other versions of Landlock add no rule that we use.
WAYS = [Way(version) for version in (1, 2, 3, 5, 6) if version <= landlock_version()]
WAYS += [Way(private_root=True)] * can_mount()
WAYS += [Way()] * (not os.stat("/tmp").st_mode & 2)  # In our container: see tests/systems.
REFUSED = ("PermissionError", "FileNotFoundError")  # A private root lacks what it refuses.


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADERS_TOKEN", "secret")
        settings = Grading(file_mb=1, memory_mb=512, processes=4)
        launcher = Launcher(
            settings, launch_options(course := tmp_path_factory.mktemp("c"), settings, set())
        )
        launcher.readable = readable_paths(course, [], [])
    yield launcher
    launcher.close()


@pytest.fixture(params=WAYS, ids=str)
def launcher(warm, request):
    warm.way = request.param
    return warm


def attempt(launcher, source):
    process = Process(launcher, {}, {})
    process.watchdog.allow(5)
    try:
        source = f"import ctypes, os, shutil, socket, subprocess, sys, time\n{source}"
        reply = process.request(
            lambda message: "step" in message, do="run", source=source, role="own", stopped={}
        )
    finally:
        process.close()
    return "".join(output.get("text") or output.get("ename", "") for output in reply["outputs"])


@pytest.mark.parametrize(
    "source",
    [
        "open(path).read()",
        "open(path, 'a')",
        "os.remove(path)",
        "os.truncate(path, 0)",
        "os.rename(path, 'mine')",
        "open(path + '.new', 'w')",
        "os.listdir(os.path.dirname(path))",
        "os.symlink(path, 'link'); open('link').read()",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.setxattr(path, 'user.x', b'')",
    ],
)
def test_files_outside_are_out_of_reach(launcher, tmp_path, source):
    (path := tmp_path / "secret").write_text("secret")
    assert attempt(launcher, f"path = {str(path)!r}\n{source}") in REFUSED
    assert [file.read_text() for file in tmp_path.iterdir()] == ["secret"]


def test_modes_and_times_outside_do_not_change(launcher, tmp_path):
    (path := tmp_path / "secret").touch()
    before = path.stat()
    attempt(launcher, f"os.chmod({str(path)!r}, 0); os.utime({str(path)!r}, (0, 0))")
    assert path.stat() == before


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_no_connection_can_be_opened(launcher, tmp_path, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path / "s"))
        make = "socket.socket" if family == "AF_INET" else "(lambda *a: socket.socketpair(*a)[0])"
        assert (
            attempt(
                launcher,
                f"{make}(socket.{family}, socket.{kind}).connect({listener.getsockname()!r})",
            )
            == "PermissionError"
        )


@pytest.mark.parametrize(
    "source",
    [
        "os.kill(pid, 9)",
        "open(f'/proc/{pid}/environ').read()",
        "import resource; resource.prlimit(pid, 0, (0, 0))",
        "get_ipython().announce.__self__.channel.send(signal=9, pid=pid); os.kill(pid, 9)",
    ],
)
def test_other_processes_are_out_of_reach(launcher, source):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert attempt(launcher, f"pid = {bystander.pid}\n{source}") in REFUSED
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_the_graders_environment_and_modules_are_not_there(launcher):
    source = "print('GRADERS_TOKEN' in os.environ, [m for m in sys.modules if 'solutions' in m or 'nbgrader' in m])"
    assert attempt(launcher, source) == "False []\n"


def test_nothing_outlives_a_run(launcher):
    source = "open('left', 'w').close()\nprint(subprocess.Popen(['sleep', '60']).pid)\nsubprocess.Popen(['sleep', '60'], start_new_session=True)"
    pid, escape = attempt(launcher, source).split()
    assert escape == "PermissionError"
    assert ends(int(pid))
    assert attempt(launcher, "print(os.listdir())") == "[]\n"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("for _ in range(6): subprocess.Popen(['sleep', '9'])", "more than 4 processes"),
        ("for n in range(9): open(str(n), 'wb').write(bytes(500_000))", "more than 1 MB of files"),
        (
            "import mmap; shared = mmap.mmap(-1, 600 * 2**20)\nfor n in range(0, len(shared), 4096): shared[n] = 1",
            "more than 512 MB",
        ),
    ],
)
def test_limits_stop_a_run(launcher, source, cause):
    with pytest.raises(Died, match=cause):
        attempt(launcher, f"{source}\ntime.sleep(9)")


def test_honest_work_is_not_hindered(launcher):
    source = """
import multiprocessing, sqlite3, tempfile, threading, decimal
open("a", "w").write("1"); shutil.copy("a", tempfile.mkdtemp())
print(multiprocessing.Pool(2).map(abs, [-1]), subprocess.check_output([sys.executable, "-c", "print(2)"]))
"""
    assert attempt(launcher, source) == "[1] b'2\\n'\n"


def test_a_run_can_move_its_files_and_stop_its_subprocesses(launcher):
    source = """
from pathlib import Path
os.makedirs("a/b"); os.mkdir("c"); Path("a/f").write_text("1")
Path("a/f").replace("c/f"); os.rename("a/b", "c/b")
child = subprocess.Popen(["sleep", "60"]); child.terminate()
print(os.listdir("a"), sorted(os.listdir("c")), Path("c/f").read_text(), child.wait())
"""
    assert attempt(launcher, source) == "[] ['b', 'f'] 1 -15\n"


def test_runs_at_the_same_time_cannot_reach_one_another(launcher):
    other_launcher = Launcher(launcher.settings, launcher.options, launcher)
    other_launcher.way, other_launcher.readable = launcher.way, launcher.readable
    other = Process(other_launcher, {"work": b"theirs"}, {})
    try:
        assert attempt(launcher, f"open({other.scratch.name!r} + '/work')") in REFUSED
        assert attempt(launcher, f"os.kill({other.runner.pid}, 9)") in REFUSED
        for folder in ("/tmp", "/dev/shm", "/var/tmp"):
            assert attempt(launcher, f"os.open({folder!r}, os.O_TMPFILE | os.O_WRONLY)") in REFUSED
    finally:
        other.close()
        other_launcher.close()
