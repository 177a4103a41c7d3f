"""Each guard is tried only against a file, process or loopback listener made here."""

import shutil
import socket
import subprocess
import sys

import pytest
from helpers import auto_scores, ends, make_course, master_of, submit

from decision_tree.course.batch import grade
from decision_tree.course.made_up import filled_in
from decision_tree.course.verify import verify
from decision_tree.grading.errors import CannotGrade
from decision_tree.grading.sandbox import launcher as launching
from decision_tree.grading.sandbox import self_test
from decision_tree.grading.sandbox.launcher import Launcher
from decision_tree.grading.sandbox.process import Died, Process
from decision_tree.grading.settings import Grading


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADERS_TOKEN", "secret")
        settings = Grading(file_mb=1, memory_mb=512, processes=4)
        options = launching.launch_options(
            tmp_path_factory.mktemp("course"), settings, True, set(), []
        )
        launcher = Launcher(settings, options)
    yield launcher
    launcher.close()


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
    assert attempt(launcher, f"path = {str(path)!r}\n{source}") == "PermissionError"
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
    ],
)
def test_other_processes_are_out_of_reach(launcher, source):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert attempt(launcher, f"pid = {bystander.pid}\n{source}") == "PermissionError"
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_seccomp_alone_stops_signals_as_it_must_under_old_landlock():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        script = f"import os\nfrom decision_tree.grading.sandbox import confine\nconfine._restrict_calls(1)\nos.kill({bystander.pid}, 9)"
        assert (
            "PermissionError"
            in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
        )
        bystander.communicate(b"\n")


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


def test_the_proof_at_start_up_notices_a_hole(tmp_path, monkeypatch):
    readable = launching.readable_paths
    monkeypatch.setattr(
        launching, "readable_paths", lambda *args: [*readable(*args), str(self_test.PACKAGE)]
    )
    with pytest.raises(CannotGrade, match="could: read the reference"):
        self_test.tested_launcher(tmp_path, Grading(), set(), [])


def test_without_confinement_or_fork_one_setting_gives_the_same_marks(
    tmp_path, monkeypatch, own_bank_only
):
    course = make_course(tmp_path, "warmup", settings="c.Grading.check_seconds = 1")
    bodies = {
        "right": "return np.mean(y[:, None] != y)",
        "crash": "import os; os._exit(1)",
        "cheat": "import decision_tree; return decision_tree.impurity(y)",
    }
    for student, body in bodies.items():
        answer = f"def impurity(y, y_counts=None):\n    if len(y) == 2 or {student != 'crash'}: {body}\n    return np.mean(y[:, None] != y)"
        submit(
            course,
            "warmup",
            student,
            filled_in(master_of(course, "warmup"), sources={"impurity": answer}),
        )
    submit(
        course,
        "warmup",
        "loop",
        filled_in(master_of(course, "warmup"), sources={"gini_by_hand": "while True: pass"}),
    )
    grade(course, "warmup")
    confined = auto_scores(course, "warmup")
    assert confined["right"] == 6 > confined["crash"] > confined["cheat"] == confined["loop"] == 4

    monkeypatch.setattr(self_test, "obstacle", lambda: "confinement needs Linux")
    with pytest.raises(CannotGrade, match=r"c\.Grading\.allow_unconfined = True"):
        grade(course, "warmup")
    assert all(finding.holds for _, findings in verify(course, ["warmup"]) for finding in findings)

    shutil.rmtree(tmp_path / "autograded")
    (site := tmp_path / "site").mkdir()  # Spawned workers, too, must see a system without Landlock.
    (site / "py_landlock.py").write_text("raise ImportError('no Landlock')")
    monkeypatch.syspath_prepend(site)
    course.config.Grading.update(allow_unconfined=True, fork=False)
    assert len(grade(course, "warmup").regraded) == 4
    assert auto_scores(course, "warmup") == confined
