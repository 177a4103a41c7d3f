"""Choosing a way of confinement, and the same marks under each."""

import shutil

import pytest
from helpers import auto_scores, can_mount, make_course, master_of, records, submit

from decision_tree.course import quotas
from decision_tree.course.batch import grade
from decision_tree.course.made_up import filled_in
from decision_tree.course.verify import verify
from decision_tree.grading.errors import CannotGrade
from decision_tree.grading.files import PACKAGE, write_files
from decision_tree.grading.sandbox import confine, self_test
from decision_tree.grading.sandbox import launcher as launching
from decision_tree.grading.sandbox.confine import Way
from decision_tree.grading.settings import Grading


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda paths: [*paths, str(PACKAGE)], f"could read {PACKAGE}"),
        (lambda paths: [p for p in paths if "shared" not in p], "could not read .*shared"),
    ],
    ids=["a hole", "a disk on which the rules have no effect"],
)
def test_the_proof_at_start_up_notices(tmp_path, monkeypatch, edit, said):
    write_files(tmp_path, {"shared/data.csv": b"1"})
    readable = self_test.readable_paths
    monkeypatch.setattr(self_test, "readable_paths", lambda *args: edit(readable(*args)))
    with pytest.raises(CannotGrade, match=f"With Landlock .*, it {said}"):
        self_test.tested_launcher(tmp_path, Grading(readable_folders=["shared"]), set(), [])


def test_a_kernel_that_refuses_the_newest_rules_gets_older_ones(tmp_path, monkeypatch):
    refusing = """
import os
if os.environ.get("LOGNAME") == "student":
    from py_landlock import landlock_sys as calls
    def create_ruleset(attributes, real=calls.create_ruleset):
        if attributes.scoped:
            raise OSError(22, "Invalid argument")
        return real(attributes)
    calls.create_ruleset = create_ruleset
"""
    write_files(tmp_path, {"site/refusing.py": refusing.encode()})
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(launching, "HEAVY_LIBRARIES", {"refusing"})
    launcher = self_test.tested_launcher(tmp_path / "course", Grading(), {"refusing"}, [])
    assert launcher.way == Way(min(confine.landlock_version(), 5))


@pytest.mark.skipif(not can_mount(), reason="a private root needs root")
def test_without_landlock_root_gives_the_same_marks(tmp_path, only_ways):
    course = make_course(tmp_path / "course", "warmup")
    (data := tmp_path / "data.txt").write_text("2")
    right = "def impurity(y, y_counts=None):\n    return np.mean(y[:, None] != y)"
    sources = {
        "right": right,
        "prying": f"exec(open({str(PACKAGE / 'solutions/warmup.py')!r}).read().replace('from ..kit', 'from decision_tree'))",
        "data": f"open({str(data)!r})\n{right} * int(open({str(data)!r}).read()) / 2",
    }
    for student, source in sources.items():
        notebook = filled_in(master_of(course, "warmup"), sources={"impurity": source})
        submit(course, "warmup", student, notebook)
    only_ways(Way(private_root=True))
    grade(course, "warmup")
    assert auto_scores(course, "warmup") == {"right": 6, "prying": 4, "data": None}
    assert "readable_folders" in records(course, "warmup")["data"].problem


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/", {"cpu.max": "50000 100000", "memory.max": "805306368"}, (1, 805306368)),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, (3, None)),
        (
            "4:memory:/docker/x\n1:cpu,cpuacct:/docker/x",
            {
                "cpu/cpu.cfs_quota_us": "200000",
                "cpu/cpu.cfs_period_us": "100000",
                "memory/memory.limit_in_bytes": "1073741824",
            },
            (2, 1073741824),
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, (64, None)),
    ],
)
def test_a_containers_quotas_are_read(tmp_path, monkeypatch, own, files, expected):
    write_files(
        tmp_path, {name: f"{text}\n".encode() for name, text in (files | {"own": own}).items()}
    )
    monkeypatch.setattr(quotas, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(quotas, "GROUPS", tmp_path)
    monkeypatch.setattr(quotas.os, "sched_getaffinity", lambda _: range(64))
    total = quotas.psutil.virtual_memory().total
    assert (quotas.cores(), quotas.memory()) == (expected[0], expected[1] or total)


def test_without_confinement_or_fork_one_setting_gives_the_same_marks(
    tmp_path, monkeypatch, only_ways, own_bank_only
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

    shutil.rmtree(tmp_path / "autograded")
    only_ways()
    with pytest.raises(CannotGrade, match=r"(?s)container.*WSL2.*allow_unconfined = True"):
        grade(course, "warmup")
    assert all(finding.holds for _, findings in verify(course, ["warmup"]) for finding in findings)

    (site := tmp_path / "site").mkdir()  # Spawned workers, too, must see a system without seccomp.
    (site / "pyseccomp.py").write_text("raise ImportError('no seccomp')")
    monkeypatch.syspath_prepend(site)
    course.config.Grading.update(allow_unconfined=True, fork=False)
    assert len(grade(course, "warmup").regraded) == 4
    assert auto_scores(course, "warmup") == confined
