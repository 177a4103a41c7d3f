import io
import itertools
import random
import tarfile

import pytest
from helpers import ROOT, as_bytes, feedback_text, records, submit

from decision_tree.course.attempts.importing import import_download
from decision_tree.course.build import ready_to_grade
from decision_tree.grading.files import trusted_files

NAMES = {
    "Canvas": "doe{who}_{who}_90{n}_one.ipynb",
    "Brightspace": "{who}-5 - Jane Doe - Oct 1{n}, 2026 900 AM/one.ipynb",
    "Blackboard": "One_user{who}_attempt_2026-10-1{n}-09-00-00_one.ipynb",
    "Moodle": "Jane Doe_{who}_assignsubmission_file/one.ipynb",
}


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode=mode) as archive:
        for name, data in files.items():
            member = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.mark.parametrize("lms", NAMES)
def test_any_order_of_downloads_ends_in_the_latest_attempt_and_loses_nothing(term, lms):
    """Each of 12 students has 4 attempts, which come in a seeded order of their own, often twice."""
    rng, students = random.Random(lms), range(1, 13)
    orders = {who: rng.sample(range(4), 4) + rng.choices(range(4), k=3) for who in students}
    for order in orders.values():
        order.insert(rng.randrange(1, 4), order[0])
    with ready_to_grade(term.course, "one") as marks:
        for turn in range(8):
            files = {
                NAMES[lms].format(who=who, n=orders[who][turn]): orders[who][turn]
                for who in students
            }
            import_download(term.course, marks, term.download(files))
    for who, student in zip(
        students,
        sorted(
            term.students(), key=lambda s: int("".join(filter(str.isdigit, s.rpartition("_")[2])))
        ),
    ):
        # Moodle's names tell no order, so there it is the order in which they were first seen.
        latest = [*dict.fromkeys(orders[who])][-1] if lms == "Moodle" else 3
        assert trusted_files(term.course.path("submitted", "one", student))[
            "one.ipynb"
        ] == term.work(latest)
        kept = trusted_files(term.course.path("originals", "one", student)).values()
        assert sorted(kept) == [term.work(n) for n in range(4)]


def test_dated_mail_and_downloads_agree_in_any_order_and_a_repeat_changes_nothing(term):
    term.due("one", "2026-12-01 00:00")
    for who, order in enumerate(itertools.permutations(range(4))):
        with ready_to_grade(type(term.course)(term.root), "one") as marks:
            for n in [*order, *order]:
                mailed = {
                    f"user{who}/one.ipynb": n,
                    f"user{who}/timestamp.txt": f"2026-10-1{n} 09:00:00 UTC".encode(),
                }
                files = mailed if n % 2 else {NAMES["Blackboard"].format(who=who, n=n): n}
                import_download(term.course, marks, term.download(files))
    handed_in = trusted_files(term.root / "submitted")
    assert [data for name, data in handed_in.items() if name.endswith(".ipynb")] == [
        term.work(3)
    ] * 24


def test_mail_seen_before_does_not_displace_a_newer_download(term):
    mail = {"doe_1.ipynb": 2}
    for files, points in [
        ({"doe_1_11_one.ipynb": 1}, 1),
        (mail, 2),
        ({"doe_1_10_one.ipynb": 0}, 2),
        ({"doe_1_12_one.ipynb": 4}, 4),
        (mail, 4),
    ]:
        term.grade(files)
        assert term.marks() == {"doe_1": points}


def test_staff_list_the_attempts_and_their_choice_stands(term):
    for n in (1, 2):
        term.grade({f"doe_1_1{n}_one.ipynb": n})
    listed = term.run("attempts", "one", "doe_1").splitlines()
    assert [line[:4] for line in listed[:2]] == ["  1.", "* 2."] and "download.zip" in listed[0]
    term.run("attempts", "one", "doe_1", "--choose", "1")
    assert term.marks() == {"doe_1": None}
    assert "Another attempt has come since staff chose" in term.grade({"doe_1_13_one.ipynb": 3})
    assert term.marks() == {"doe_1": 1}
    assert "no attempt 4" in term.run("attempts", "one", "doe_1", "--choose", "4", code=1)


def test_what_was_put_in_the_folder_by_hand_is_kept_as_an_attempt(term):
    term.grade(first := {"doe_1_11_one.ipynb": 1})
    submit(term.course, "one", "doe_1", {"one.ipynb": term.work(2), ".notes/a": "mine"})
    term.grade(first)
    assert term.marks() == {"doe_1": 2}
    term.grade({"doe_1_12_one.ipynb": 3})
    assert {term.work(2), b"mine"} <= {*trusted_files(term.root / "originals").values()}


@pytest.mark.parametrize("later", ["one (1).ipynb", "one-1.ipynb", "final.ipynb", "One.ipynb"])
def test_canvass_later_upload_counts_whatever_its_name(term, later):
    term.grade({"doe_1_903_one.ipynb": 2, f"doe_1_904_{later}": 4})
    assert term.marks() == {"doe_1": 4}


def test_tar_archives_are_read_like_zips(term):
    link = tarfile.TarInfo("one.ipynb")
    link.type, link.linkname = tarfile.SYMTYPE, str(ROOT / "README.md")
    right = {"work/one.ipynb": term.work(4)}
    files = {
        "a_1_11_work.tar.gz": tarred(right),
        "b_2_12_work.tar-1.gz": tarred(right),
        "c_3_13_work.tar": tarred(right, "w"),
        "d_4_14_work.tar.xz": tarred(right, "w:xz"),
        "link_5_15_work.tgz": tarred({link: b""}),
        "out_6_16_work.tgz": tarred({"../one.ipynb": b""}),
        "bomb_7_17_work.tgz": tarred(right | {".hidden/zeros": bytes(3 * 2**20)}),
        "cut_8_18_work.tgz": tarred(right)[:-30],
        "other_9_19_one.py": b"",
        "other_9_20_one.7z": b"",
    }
    (term.root / "all.tgz").write_bytes(tarred(files))
    (term.root / "nbgrader_config.py").open("a").write("c.Grading.archive_mb = 2")
    said = term.run("grade", "one", "all.tgz", code=1)
    assert {s: m for s, m in term.marks().items() if m} == dict.fromkeys(
        ["a_1", "b_2", "c_3", "d_4"], 4
    )
    for cause in [
        "is a symlink",
        "leads out",
        "more than 2 MB",
        "not a readable archive",
        "only: one.7z, one.py",
    ]:
        assert cause in said


def test_names_that_a_disk_may_confuse_or_refuse_are_kept_apart(term):
    folder = "Jane Doe_7_assignsubmission_file"
    names = ["One.ipynb", "a.txt", "A.txt", "what?*:.txt", "con.py", "data", "Data/x"]
    term.grade({f"{folder}/{name}": 4 if name == "One.ipynb" else name.encode() for name in names})
    for _ in range(2):
        stored = trusted_files(term.course.path("submitted", "one", "Jane Doe_7"))
        assert sorted(stored.values()) == sorted([term.work(4), *map(as_bytes, names[1:])])
        assert len({name.casefold() for name in stored}) == len(names)
        assert {"what___.txt", "_con.py", "handed-in-data"} <= stored.keys()
        assert term.marks() == {"Jane Doe_7": 4}
        (term.course.path("autograded", "one", "Jane Doe_7") / "one.ipynb").unlink()
        term.run("grade", "one")


@pytest.mark.parametrize(
    ("minutes", "extension", "points"),
    [
        (10, [], 4),
        (20, [], 3.6),
        (24 * 60 + 1, [], 3.2),
        (9 * 24 * 60, [], 2),
        (24 * 60 + 1, ["--until", "2026-10-11"], 4),
        (49 * 60, ["--days", "2"], 3.6),
    ],
)
def test_a_share_comes_off_for_each_day_after_the_grace_up_to_the_cap(
    term, minutes, extension, points
):
    term.due(
        "one",
        "2026-10-10 00:00",
        "c.Grading.update(late_share_per_day=0.1, late_grace_minutes=15, late_cap=0.5)",
    )
    time = f"{10 + minutes // 1440}-{minutes // 60 % 24:02}-{minutes % 60:02}"
    term.grade({f"One_ada_attempt_2026-10-{time}-00_one.ipynb": 4})
    if extension:
        term.run("extend", "one", "ada", *extension)
    assert term.marks() == {"ada": points}
    page = feedback_text(term.course, "one", "ada")
    assert f"Handed in 2026-10-{time[:2]}" in page
    assert (f"late penalty of {4 - points:g}" in page) == (" late." in page) == (points < 4)
    assert bool(records(term.course, "one")["ada"].penalty) == (points < 4)


def test_a_slip_in_lateness_is_named(term):
    term.grade({"ada.ipynb": 4})
    assert "no due date" in term.run("extend", "one", "ada", "--days", "1", code=1)
    term.due(
        "one",
        "2026-10-10 00:00",
        "c.Grading.late_share_per_day = 0.1\nc.LateSubmissionPlugin.penalty_method = 'zero'",
    )
    assert "not a time like" in term.run("extend", "one", "ada", "--until", "01/02/2027", code=1)
    assert "no one student 'adda'" in term.run("extend", "one", "adda", "--days", "1", code=1)
    assert "Keep one" in term.run("grade", "one", code=1)
