import pytest

from decision_tree.course.lms.formats import place

RECEIPT = b"Name: Jane Doe (j_doe)\nAssignment: Week_1"


@pytest.mark.parametrize(
    ("path", "lms", "expected"),
    [
        (
            "doejane_4821_99107_warmup.ipynb",
            "Canvas",
            {"key": "4821", "name": "doejane", "late": False, "time": ""},
        ),
        (
            "all/doejane_LATE_4821_99107_warmup-1.ipynb",
            "Canvas",
            {"key": "4821", "name": "doejane", "late": True},
        ),
        (
            "doe_jane_4821_99107_hw_1_2_final.ipynb",
            "Canvas",
            {"key": "4821", "file": "hw_1_2_final.ipynb"},
        ),
        (
            "LATE_anon_a1B2c_99107_warmup.ipynb",
            "Canvas",
            {"key": "anon_a1B2c", "name": "", "late": True},
        ),
        ("anon_12345_99107_warmup.ipynb", "Canvas", {"key": "anon_12345", "upload": 99107}),
        (
            "Jane Doe_7312_assignsubmission_file/warmup.ipynb",
            "Moodle",
            {"key": "7312", "name": "Jane Doe"},
        ),
        ("Jane Doe_7312_assignsubmission_file_/warmup.ipynb", "Moodle", {"key": "7312"}),
        ("Jane Doe_7312_assignsubmission_file_warmup.ipynb", "Moodle", {"key": "7312"}),
        (
            "10231-55012 - Jane Doe-Li - Oct 10, 2026 1022 PM/warmup.ipynb",
            "Brightspace",
            {"key": "10231", "name": "Jane Doe-Li", "time": "2026-10-10 22:22:00"},
        ),
        (
            "10231-55012 - Jane Doe - 13 September 2025 310 PM - warmup.ipynb",
            "Brightspace",
            {"time": "2025-09-13 15:10:00"},
        ),
        ("10231-55012 - Jane Doe - 13 Okt 2025 1510 - warmup.ipynb", "Brightspace", {"time": ""}),
        ("10231-55012 - Jane Doe - Oct 10, 2026 - warmup.ipynb", "Brightspace", {"time": ""}),
        (
            "Warmup_j_doe_attempt_2026-10-10-22-15-03_warmup.ipynb",
            "Blackboard",
            {"key": "j_doe", "time": "2026-10-10 22:15:03"},
        ),
        (
            "doe_jane4821_question_551_99107_warmup.ipynb",
            "Canvas",
            {"key": "4821", "name": "doejane"},
        ),
        ("Warmup_jdoe_poging_2026-10-10-22-15-03_warmup.ipynb", "Blackboard", {"key": "jdoe"}),
        ("Jane Doe.ipynb", "plain", {"key": "Jane Doe"}),
        ("warmup_jdoe.ipynb", "plain", {"key": "jdoe"}),
        ("jdoe/warmup.ipynb", "plain", {"key": "jdoe"}),
        ("submitted/jdoe/warmup/warmup.ipynb", "plain", {"key": "jdoe"}),
    ],
)
def test_a_name_gives_the_format_and_the_student(path, lms, expected):
    found, (placed,) = place([path], "warmup", lambda _: b"")
    assert found.name == lms
    assert vars(placed).items() >= ({"file": "warmup.ipynb"} | expected).items()


def test_blackboards_receipt_gives_the_username_and_the_name():
    stem = "Week_1_j_doe_attempt_2026-10-10-22-15-03"
    _, placed = place([f"{stem}.txt", f"{stem}_a.ipynb"], "warmup", lambda _: RECEIPT)
    assert {(item.key, item.name) for item in placed} == {("j_doe", "Jane Doe")}


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        ("class/ada.ipynb class/ada_warmup.ipynb class/bao/a.ipynb class/notes.txt", "ada ada bao"),
        ("warmup(1).ipynb ada.ipynb ada(1).ipynb", "ada ada(1)"),
        ("all/ada.ipynb all/bao.ipynb all/warmup.ipynb README.txt", "ada bao"),
        ("a/b/ada/warmup.ipynb a/b/bao/warmup.ipynb", "ada bao"),
        ("ada/hw1/warmup.ipynb", "ada"),
        (
            "ada/warmup/warmup.ipynb ada/warmup.ipynb ada/entropy/entropy.ipynb bao/warmup.ipynb",
            "ada ada bao",
        ),
        (
            "ada_2026_10_09_warmup.ipynb bao_2026_10_10_warmup.ipynb",
            "ada_2026_10_09 bao_2026_10_10",
        ),
        ("2026_10_10_all/ada_41_900_warmup.ipynb 2026_10_10_all/bao_42_901_warmup.ipynb", "41 42"),
        (
            "HW1_j_doe_attempt_2026-10-10-22-15-03_a.ipynb HW1_a_doe_attempt_2026-10-10-22-15-04_a.ipynb",
            "j_doe a_doe",
        ),
        ("ada.ipynb late/bao.ipynb late/cy.ipynb", "ada bao cy"),
        ("ada.ipynb bao/draft.ipynb bao/final.ipynb", "ada bao bao"),
        ("Section1/ada.ipynb Section1/bao.ipynb Section2/cy/warmup.ipynb", "ada bao cy"),
        ("ada.ipynb late/ada.ipynb", "ada ada"),
        ("group1/draft.ipynb group1/final.ipynb group2/a.ipynb", "group1 group1 group2"),
        ("AlexChen/alex.ipynb", "AlexChen"),
        ("group1/final.ipynb group2/final.ipynb", "group1 group2"),
        ("sent/doe_41.ipynb", "doe_41"),
        ("Jos\udce9.ipynb", "Jos?"),
    ],
)
def test_students_are_neither_merged_nor_invented(paths, students):
    assert [
        item.key
        for item in place(paths.split(), "warmup", bytes, ["entropy"], {"doe_41", "alex"})[1]
    ] == students.split()


def test_namesakes_in_two_sections_stay_apart():
    placed = place(["Section A/ada.ipynb", "Section B/ada.ipynb"], "warmup", bytes)[1]
    assert [item.key for item in placed] == ["Section A ada", "Section B ada"]


def test_canvass_copy_numbers_are_dropped_but_not_a_students_own():
    names = ["warmup.ipynb", "warmup-1.ipynb", "helper-3.py", "data-1.csv", "data-2.csv"]
    placed = place(
        [f"doe_1_{number}_{name}" for number, name in enumerate(names)], "warmup", bytes
    )[1]
    assert [item.file for item in placed] == [
        "0_warmup.ipynb",
        "warmup.ipynb",
        "helper.py",
        "data-1.csv",
        "data-2.csv",
    ]


JANE = {
    "Canvas": "doejane_1_99_warmup.ipynb",
    "Moodle": "Jane Doe_1_assignsubmission_file_warmup.ipynb",
    "Brightspace": "1-55 - Jane Doe - Oct 1, 2026 1059 AM - warmup.ipynb",
    "Blackboard": "Warmup_1_attempt_2026-10-01-10-59-00_warmup.ipynb",
}


@pytest.mark.parametrize("forged", JANE.values())
@pytest.mark.parametrize(
    ("lms", "label"),
    [
        ("Canvas", "eve_{}_50_"),
        ("Moodle", "Eve_{}_assignsubmission_file/"),
        ("Moodle", "Eve_{}_assignsubmission_file_"),
        ("Brightspace", "{}-55 - Eve - Oct 20, 2026 900 AM/"),
        ("Brightspace", "{}-55 - Eve - Oct 20, 2026 900 AM - "),
        ("Blackboard", "Warmup_{}_attempt_2026-10-20-09-00-00_"),
        ("plain", "{}/"),
    ],
)
def test_a_students_own_part_of_a_path_names_no_owner_and_no_time(lms, label, forged):
    paths = [
        label.format(7) + forged,
        label.format(8) + "warmup.ipynb",
        label.format(9) + "a.ipynb",
    ]
    paths += [f"{label.format(7)}{n}/{forged}" for n in range(9) if label.endswith("/")]
    found, placed = place(paths, "warmup", lambda _: b"")
    assert (found.name, [item.key for item in placed]) == (
        lms,
        ["7", "8", "9", *"7" * (len(paths) - 3)],
    )
    assert placed[0].time == placed[1].time
