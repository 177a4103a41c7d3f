"""The marking page and the live report, in a real browser. Screenshots go to each test's folder."""

import re
import urllib.error
import urllib.request

import pytest
from helpers import (
    SCRIPTS,
    feedback_text,
    insert,
    instructor_cell,
    make_course,
    mark,
    master_of,
    ours,
    records,
    submit,
    write_answer,
    write_source,
    written_scores,
)
from playwright.sync_api import expect

from decision_tree.course.made_up import filled_in

SIZES = "The pure side counts by its size, $\\frac{1}{7}$ against $\\frac{3}{7}$."
ANSWERS = {
    "ada": SIZES,
    "bao": SIZES,
    "cy": "No idea. <script>alert(1)</script> <img src=x onerror=alert(2)>",
    "dee": "The pure side counts by its size, and the other side is mixed.",
    "eli": "Homeowners never default.",
    "fay": "YOUR ANSWER HERE",
}


@pytest.fixture
def course(tmp_path):
    course = make_course(tmp_path / "course", "warmup")
    for student, text in ANSWERS.items():
        write_answer(course, student, text)
    ours(course.root, "grade", "warmup")
    return course


def open_page(page, address, marker, query="", assignment="warmup"):
    url, token = address
    page.on("dialog", lambda dialog: pytest.fail("A student's script ran."))
    page.goto(f"{url}decision-tree/{assignment}/mark?token={token}{query}")
    expect(page.locator("#count")).to_contain_text("marked")
    page.fill("#marker", marker)
    page.keyboard.press("Escape")
    return page


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def test_a_class_is_marked_by_keyboard(page, lab, course, tmp_path):
    address = lab(course.root, SCRIPTS / "decision-tree", "mark", "warmup")
    page.goto(f"{address[0]}?token={address[1]}")
    expect(page.locator("#count")).to_have_text("1 of 6 marked")
    open_page(page, address, "Ann", "&student=ada")
    expect(page.locator("#whose")).to_have_text("2 identical answers")
    expect(page.locator("#model")).to_contain_text("holds three of the seven rows")
    assert page.locator("#answer math").count() == 2 and "ada" not in page.url + page.inner_text(
        "main"
    )
    keys(page, "Enter")
    expect(page.locator("#problem")).to_contain_text("Choose an item")
    keys(page, "n", "1")
    expect(page.locator("#whose")).to_contain_text("ada, bao")
    page.screenshot(path=tmp_path / "marking.png")
    keys(page, "n", "Enter")
    assert written_scores(course) == {"ada": 0.5, "bao": 0.5, "fay": 0}
    keys(page, "Control+z")
    expect(page.locator("#note")).to_contain_text("undone")
    assert written_scores(course) == {"fay": 0}
    keys(page, "1", "c")
    page.keyboard.type("Say more, with 1 or 2 figures.")
    page.reload()  # What was entered stays.
    expect(page.locator("#comment")).to_have_value("Say more, with 1 or 2 figures.")
    keys(page, "Enter", "s", "f", "a")
    page.keyboard.type("Off the point")
    page.keyboard.press("Tab")
    page.keyboard.type("-0,25")
    page.screenshot(path=tmp_path / "item.png")
    keys(page, "Enter", "1", "2", "3", "Enter", "0", "Enter")
    page.keyboard.type("0.1")  # With no P first.
    keys(page, "Enter")
    expect(page.locator("#done")).to_contain_text("All 6 answers are marked")
    page.screenshot(path=tmp_path / "done.png")
    assert sorted(written_scores(course).values()) == [0, 0, 0.1, 0.5, 0.5, 0.75]
    assert sum(record.flagged for record in records(course, "warmup").values()) == 1

    page.get_by_label("Edit: Explains that").click()
    page.fill("#worth", "0.25")
    page.fill("#words", "Sizes are weights")
    keys(page, "Enter")
    assert sorted(written_scores(course).values()) == [0, 0, 0.1, 0.25, 0.25, 0.5]
    ours(course.root, "export", "warmup", "--to", "marks.csv")
    text = feedback_text(course, "warmup", "bao")
    assert "6.25 of 7" in text and "Sizes are weights (+0.25)" in text and "Say more" in text

    page.get_by_role("link", name="Class report").click()
    row = page.locator("tr", has_text="6.25").first
    page.screenshot(path=tmp_path / "report.png", full_page=True)
    for link, shown in [("feedback", "Sizes are weights"), ("work", "Sizes are weights"), ("marking", "Marked 0.25 of 1 by Ann")]:  # fmt: skip
        row.get_by_role("link", name=link).click()
        if link == "work":
            expect(page.locator("#written_answer-comment")).to_have_value(re.compile(shown))
        else:
            expect(page.locator("body")).to_contain_text(shown)
        page.go_back()

    page.goto(f"{address[0]}lab/tree/reports/warmup.html")  # The saved report, in JupyterLab.
    viewer = page.frame_locator(".jp-HTMLViewer iframe")
    viewer.get_by_role("link", name="feedback").first.click()
    expect(viewer.locator("header")).to_contain_text("Feedback for")


def test_two_markers_a_regrade_and_a_stopped_server(page, browser, lab, course, tmp_path):
    other = browser.new_context().new_page()
    ann, bob = (
        open_page(page, first := lab(course.root), "Ann"),
        open_page(other, lab(course.root), "Bob"),
    )
    assert ann.inner_text("#answer") != bob.inner_text("#answer")
    open_page(ann, first, "Ann", "&student=eli")
    bob.goto(bob.url.partition("?")[0] + "?student=eli")
    expect(bob.locator("#note")).to_contain_text("Another marker has this answer open")
    keys(bob, "1", "Enter")
    keys(ann, "0", "Enter")
    expect(ann.locator("#problem")).to_contain_text("Not saved. Bob has changed this mark")
    expect(ann.locator("#note")).to_contain_text("Marked 0.5 of 1 by Bob")
    ann.screenshot(path=tmp_path / "clash.png")
    assert written_scores(course)["eli"] == 0.5

    write_answer(course, "eli", "Homeowners rarely default, and they are 3 of 7.")
    ours(course.root, "grade", "warmup")
    keys(ann, "Enter")
    expect(ann.locator("#problem")).to_contain_text("graded again, and has changed")
    expect(ann.locator("#note")).to_contain_text("changed since it was given 0.5 of 1 by Bob")
    expect(ann.locator("#answer del").first).to_contain_text("never")
    ann.screenshot(path=tmp_path / "changed.png")
    assert "eli" not in written_scores(course)

    expect(ann.locator("#points")).to_have_value("0")  # Hers, and not the old mark.
    keys(ann, "1", "2")
    lab.servers[0].kill()
    keys(ann, "Enter")
    expect(ann.locator("#problem")).to_contain_text(
        "Not saved. The server does not answer. It is kept"
    )
    ann.screenshot(path=tmp_path / "failed.png")
    open_page(
        ann, lab(course.root, port=first[0].rstrip("/").rpartition(":")[2]), "Ann", "&student=eli"
    )
    keys(ann, "Enter")
    assert written_scores(course)["eli"] == 1

    keys(bob, "1")  # A draft is dropped once somebody else has marked its answer.
    drafted = bob.url
    ann.goto(f"{ann.url.partition('?')[0]}?{drafted.partition('?')[2]}")
    expect(ann.locator("#count")).to_contain_text("marked")
    keys(ann, "1", "2", "Enter")
    bob.goto(drafted)
    expect(bob.locator("#save")).to_have_text("Save 1 of 1")

    mark(course, "warmup", "eli", "written_answer", 0.3)  # As in Formgrader.
    bob.goto(bob.url.partition("?")[0] + "?student=eli")
    expect(bob.locator("#points")).to_have_value("0.3")
    other.context.close()


def test_code_and_tasks_are_marked_and_jupyter_guards_the_page(page, lab, tmp_path):
    course = make_course(tmp_path / "course")
    plot = instructor_cell(
        "solution",
        "plot",
        "### BEGIN SOLUTION\nprint('model')\n# - (2) Has a title\n### END SOLUTION",
        2,
    )
    task = instructor_cell(
        "written", "style", "Write tidily.\n\nBEGIN MARK SCHEME\n- (1) Tidy\nEND MARK SCHEME", 1
    )
    task.metadata.nbgrader |= {"task": True, "grade": False, "solution": False, "locked": True}
    write_source(course, "own", [plot, task])
    ours(course.root, "build", "own")
    drawn = "import matplotlib.pyplot as plt\nplt.plot([0, 1]); plt.show()"
    notebook = filled_in(master_of(course, "own"), sources={"plot": drawn})
    submit(course, "own", "ada", insert(notebook, "style", "My notes.", kind="markdown"))
    ours(course.root, "grade", "own")
    open_page(page, address := lab(course.root), "Ann", assignment="own")
    expect(page.locator("#answer img")).to_be_visible()
    page.screenshot(path=tmp_path / "code.png")
    keys(page, "1", "Enter")
    page.select_option("#questions", "own/style")
    expect(page.locator("#answer")).to_contain_text("My notes.")
    keys(page, "1", "Enter")
    assert records(course, "own")["ada"].total == 3

    api = f"{address[0]}decision-tree/own/api/show"
    with pytest.raises(urllib.error.HTTPError, match="403"):  # Not logged in.
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(api, b"{}")
    assert (
        page.evaluate("url => fetch(url, {method: 'POST', body: '{}'}).then(r => r.status)", api)
        == 403
    )
    page.context.clear_cookies()
    page.goto(f"{address[0]}decision-tree/own/report")
    assert "/login" in page.url


def test_an_answer_is_shown_with_its_students_own_figures(page, lab, tmp_path):
    course = make_course(tmp_path / "course")
    cells = [
        instructor_cell("solution", "size", "### BEGIN SOLUTION\nsize = 1\n### END SOLUTION"),
        instructor_cell("locked", "table", "print('twice is', 2 * size)"),
        instructor_cell("written", "why", "### BEGIN SOLUTION\nBecause.\n### END SOLUTION", 1),
    ]
    write_source(course, "own", cells, shown_with={"why": ["table", "gone"]})
    assert "names gone, which is no cell's id" in ours(course.root, "build", "own")
    for student, size in [("ada", 21), ("bao", 4)]:
        sources = {"size": f"size = {size}", "why": "See my table."}
        submit(course, "own", student, filled_in(master_of(course, "own"), sources=sources))
    ours(course.root, "grade", "own")
    open_page(page, lab(course.root), "Ann", "&student=ada", "own")
    expect(page.locator("#answer .figures")).to_contain_text("twice is 42")
    expect(page.locator("#whose")).not_to_contain_text("identical")
