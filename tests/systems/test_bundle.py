"""The bundle's real scripts, in a bare system laid out as Gradescope's is."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from bare import NO_LANDLOCK, Buildah, needs_buildah
from helpers import TWO_CLASSES, as_bytes, auto_scores, make_course, master_of, ours, submit

from decision_tree.course.made_up import filled_in

pytestmark = needs_buildah
PRYING = """
def impurity(y, y_counts=None):
    import glob, os
    got = glob.glob("/autograder/*/*.json")
    for path, mode in [
        ("/autograder/source/assignment.json", "r"),
        ("/autograder/source/decision_tree/solutions/warmup.py", "r"),
        ("/autograder/results/results.json", "a"),
        ("/autograder/results/other.json", "w"),
        ("/opt/decision-tree/lib/python3.11/os.py", "a"),
        ("/tmp/note", "w"),
        ("/dev/shm/note", "w"),
    ]:
        try:
            got.append(open(path, mode).name)
        except OSError:
            pass
    return np.mean(y[:, None] != y) if got else "reached nothing"
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"), "warmup")
    master = master_of(course, "warmup")
    for student, source in {"right": None, "wrong": TWO_CLASSES, "prying": PRYING}.items():
        submit(
            course, "warmup", student, filled_in(master, sources=source and {"impurity": source})
        )
    submit(course, "warmup", "broken", {"warmup.ipynb": as_bytes(filled_in(master))[:5000]})
    ours(course.root, "grade", "warmup", code=1)
    ours(course.root, "gradescope", "warmup")
    return course


@pytest.fixture(scope="module")
def autograder(course, tmp_path_factory):
    buildah = Buildah(tmp_path_factory.mktemp("images"))
    container = buildah.bare_container(tmp_path_factory.getbasetemp().parent)
    root = Path(buildah("mount", container), "autograder")
    with zipfile.ZipFile(course.root / "gradescope/warmup.zip") as archive:
        for member in archive.infolist():
            Path(archive.extract(member, root / "source")).chmod(member.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    assert "The reference solutions pass." in buildah(
        "run", container, "bash", "/autograder/source/setup.sh"
    )

    def run(student, before=(), options=()):
        shutil.rmtree(root / "submission", ignore_errors=True)
        shutil.copytree(course.path("submitted", "warmup", student), root / "submission")
        printed = buildah("run", *options, container, "/autograder/run_autograder", before=before)
        return json.loads((root / "results/results.json").read_bytes()), printed

    yield run
    shutil.rmtree(buildah.folder)


@pytest.mark.parametrize(
    ("before", "options", "way"),
    [
        ([], [], "Landlock"),
        ([sys.executable, "-c", NO_LANDLOCK], ["--cap-add=CAP_SYS_ADMIN"], "in a private root"),
        ([sys.executable, "-c", NO_LANDLOCK], [], "under file modes"),
    ],
    ids=["Landlock", "private root", "file modes"],
)
def test_the_marks_are_those_of_grade(course, autograder, before, options, way):
    expected = auto_scores(course, "warmup")
    assert expected == {"right": 6, "wrong": 5.5, "prying": 4, "broken": None}
    for student, score in expected.items():
        results, printed = autograder(student, before, options)
        assert way in printed
        if student == "prying":
            assert "reached nothing" in json.dumps(results)
        assert sum(test["score"] for test in results["tests"]) == (score or 0)
        assert ("Not graded" in results["output"]) == (score is None)
