"""The Dockerfile, built on a bare Debian, with a course folder that belongs to an ordinary user."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import psutil
import pytest
import yaml
from bare import NO_LANDLOCK, Buildah, needs_buildah
from helpers import ROOT, auto_scores, master_of, submit

from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in

pytestmark = needs_buildah
USER, WITHOUT_LANDLOCK = 1234, [sys.executable, "-c", NO_LANDLOCK]
PRYING = """
def impurity(y, y_counts=None):
    import sysconfig
    for path in ("/private/course/source/warmup/warmup.ipynb", sysconfig.get_path("purelib") + "/decision_tree/solutions/warmup.py"):
        try:
            open(path).close()
            return np.mean(y[:, None] != y)
        except OSError:
            pass
"""


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    buildah = Buildah(tmp_path_factory.mktemp("images"))
    buildah("commit", "--rm", buildah.bare_container(tmp_path_factory.getbasetemp().parent), "base")
    buildah("bud", "--build-arg=BASE=localhost/base", "--tag=course", ROOT)
    buildah("from", "--name=course", "localhost/course")
    yield buildah
    shutil.rmtree(buildah.folder)


def command(folder, *arguments):
    """What `docker compose run course` starts."""
    return ["run", f"--volume={folder}:/private/course", "course", "bash", "/entry.sh", *arguments]


@pytest.fixture(scope="module")
def folder(buildah, tmp_path_factory):
    os.chown(folder := tmp_path_factory.mktemp("course"), USER, USER)
    assert "Landlock" in buildah(*command(folder, "init", "."))
    assert {path.stat().st_uid for path in folder.rglob("*")} == {USER}
    submit(course := Course(folder), "warmup", "right", filled_in(master_of(course, "warmup")))
    return folder


@pytest.mark.parametrize("before", [[], WITHOUT_LANDLOCK], ids=["Landlock", "file modes"])
@pytest.mark.parametrize("owner", [USER, 0], ids=["Linux", "Docker Desktop"])
def test_a_folder_on_the_host_is_graded_confined(buildah, folder, tmp_path, before, owner):
    course = Course(shutil.copytree(folder, tmp_path / "course"))
    master = master_of(course, "warmup")
    submit(course, "warmup", "prying", filled_in(master, sources={"impurity": PRYING}))
    for path in [course.root, *course.root.rglob("*")]:
        os.chown(path, owner, owner)
        path.chmod(0o777)  # As a shared folder that ignores modes shows them.
    buildah(*command(course.root, "grade", "warmup"), before=before)
    assert {path.stat().st_uid for path in course.root.rglob("*")} == {owner}
    assert auto_scores(course, "warmup") == {"right": 6, "prying": 4}


def test_every_guard_holds_under_file_modes(buildah):
    suite = "pytest -q --noconftest -p no:cacheprovider -o pythonpath=tests grading/test_guards.py -k 'file and modes'"
    script = f"chmod go-w /tmp /var/tmp /dev/shm /run/lock && cd /private/course/tests && {suite}"
    said = buildah("run", f"--volume={ROOT}:/private/course:ro", "course", "sh", "-c", script)
    assert int(re.search(r"(\d+) passed", said)[1]) > 25


def test_file_modes_are_not_trusted_where_a_folder_is_open(buildah, folder):
    script = (
        "chmod 1777 /tmp && cp -r /private/course /srv/open && chmod 711 /srv/open && cd /srv/open"
    )
    script += " && decision-tree grade warmup"
    arguments = [f"--volume={folder}:/private/course", "course", "sh", "-c", script]
    said = buildah("run", *arguments, code=1, before=WITHOUT_LANDLOCK)
    assert "could enter /srv/open" in said and "could write in /tmp" in said


@pytest.mark.parametrize(("words", "page"), [("lab", "JupyterLab"), ("mark warmup", "<title>Mark")])
def test_jupyter_opens_and_needs_its_token(buildah, folder, words, page):
    buildah(*command(folder, "grade", "warmup"))
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    # buildah shares this machine's network, so the address that compose.yaml would publish is given.
    arguments = command(folder, *words.split(), "--ip=127.0.0.1", f"--port={port}")
    with subprocess.Popen(
        [*buildah.command, *arguments],
        env=os.environ | {"BUILDAH_ISOLATION": "chroot"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1\S*token=\w+", line) for line in server.stdout)
            address = next(filter(None, found))[0]
            for _ in range(100):  # Jupyter prints its address just before it listens.
                with socket.socket() as caller:
                    if not caller.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            assert page in urllib.request.urlopen(address).read().decode()
            assert "/login" in urllib.request.urlopen(address.partition("?")[0]).url
        finally:
            for process in [*psutil.Process(server.pid).children(recursive=True), server]:
                process.kill()


def test_compose_publishes_on_loopback_only():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert services["course"]["network_mode"] == "none"
    assert services["lab"]["ports"] == ["127.0.0.1:8888:8888"]
