import builtins
import getpass
import re

from helpers import auto_scores, make_course, master_of, ours, records, submit, with_exchange
from playwright.sync_api import expect

from decision_tree import slider
from decision_tree.course.made_up import filled_in

TYPED = {
    "# YOUR CODE HERE": "gini_by_hand = 0.605",
    "def impurity": "def impurity(y, y_counts=None): return 2 * np.mean(y == y[0]) * np.mean(y != y[0])",
    "YOUR ANSWER HERE": "Its pure side is larger.",
}


def menu(page, name, item):
    page.locator(".lm-MenuBar-itemLabel", has_text=re.compile(f"^{name}$")).click()
    page.locator(".lm-Menu-itemLabel", has_text=re.compile(f"^{item}$")).click()


def press(page, selector):
    """Press one of Formgrader's buttons, and see it succeed."""
    page.locator(selector).first.click()
    expect(page.locator(".modal-title")).to_have_text("Success")
    page.reload()


def test_an_assignment_goes_round_through_jupyterlab(page, lab, tmp_path):
    course, home = with_exchange(tmp_path)
    student = getpass.getuser()
    (teachers, teachers_token), (students, students_token) = lab(course.root), lab(home)
    teacher = page.context.new_page()

    def in_row(button):
        return f"tr:has(td.name:text-is('warmup'), td.name a:text-is('warmup')) td.{button} a"

    teacher.goto(f"{teachers}formgrader?token={teachers_token}")
    press(teacher, in_row("assign"))
    press(teacher, in_row("release"))

    page.goto(f"{students}lab?token={students_token}")
    menu(page, "Nbgrader", "Assignment List")
    page.get_by_role("button", name="Fetch", exact=True).click()
    expect(page.get_by_role("button", name="Submit", exact=True)).to_be_visible()
    page.goto(f"{students}lab/tree/warmup/warmup.ipynb")
    expect(page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")).to_be_visible()
    for stub, answer in TYPED.items():
        cell = (
            page.locator(".jp-Cell", has_text=stub)
            .filter(has_not_text="Run the cells in order")
            .first
        )
        while not cell.is_visible():
            page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollBy(0, 400)")
            page.wait_for_timeout(100)
        cell.dblclick()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(answer)
    menu(page, "Run", "Run All Cells")
    failure = page.locator(".jp-OutputArea-output", has_text="✗ impurity handles three classes")
    page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollBy(0, -1800)")
    expect(failure).to_contain_text("Hint:")
    failure.scroll_into_view_if_needed()
    page.screenshot(path=tmp_path / "notebook.png")
    page.get_by_role("toolbar").get_by_text("Validate").click()
    expect(page.locator(".jp-Dialog")).to_contain_text("returned 0.444444; expected 0.66667")
    page.screenshot(path=tmp_path / "validate.png")
    page.keyboard.press("Escape")
    menu(page, "Nbgrader", "Assignment List")
    page.get_by_role("button", name="Submit", exact=True).click()
    expect(page.get_by_role("button", name="Fetch Feedback")).to_be_visible()

    press(teacher, in_row("collect"))
    teacher.goto(f"{teachers}formgrader/manage_submissions/warmup")
    press(teacher, "td.autograde a")
    assert auto_scores(course, "warmup") == {student: 3.5}
    teacher.goto(f"{teachers}formgrader/gradebook/warmup/warmup")
    teacher.get_by_text("Submission #1").click()
    teacher.wait_for_load_state("networkidle")
    for box, text in [
        ("#written_answer-comment", "Which weights?"),
        ("input#written_answer", "0.5"),
    ]:
        teacher.locator(box).fill(text)
        with teacher.expect_response(lambda response: response.request.method == "PUT"):
            teacher.locator(box).blur()
    teacher.screenshot(path=tmp_path / "formgrader.png", full_page=True)
    assert records(course, "warmup")[student].total == 4
    teacher.goto(f"{teachers}formgrader/manage_submissions/warmup")
    press(teacher, "td.generate-feedback a")
    press(teacher, "td.release-feedback a")

    page.get_by_role("button", name="Fetch Feedback").click()
    expect(page.get_by_text("view feedback")).to_be_visible()
    (feedback,) = home.glob("warmup/feedback/*/warmup.html")
    page.goto(feedback.as_uri())
    expect(page.locator("h1")).to_have_text("warmup: 4 of 7 points")
    expect(page.get_by_text("Which weights?")).to_be_visible()


def test_our_pages_work_offline_on_a_phone_and_run_no_script(page, tmp_path):
    course = make_course(tmp_path / "course", "warmup")
    sources = {
        "impurity": "def impurity(y, y_counts=None):\n    return 2 * np.mean(y == y[0]) * np.mean(y != y[0])  # "
        + "long " * 40,
        "written_answer": "It is $\\frac{1}{7}$ of $$\\sum_k p_k^2$$",
        "gini_by_hand": "from IPython.display import HTML\nHTML('<script>alert(1)</script><img src=\"http://127.0.0.1:1/x\" onerror=alert(2)>')",
    }
    submit(course, "warmup", "Zoë #1", filled_in(master_of(course, "warmup"), sources=sources))
    ours(course.root, "grade", "warmup")
    events = []
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.on(
        "request", lambda request: request.url.startswith("file:") or events.append(request.url)
    )
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((course.root / "reports/warmup.html").as_uri())
    for name in ("report", "feedback"):
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert str(tmp_path) not in page.content()
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        if name == "report":
            page.get_by_role("link", name="feedback").last.click()
            expect(page.locator("h1")).to_have_text("warmup: 3.5 of 7 points so far")
    above, below = (page.locator("mfrac mn").nth(n).bounding_box() for n in (0, 1))
    assert above["y"] < below["y"] and page.locator("math").count() == 2
    assert not events


def test_each_slider_turns_its_own_pictures_offline(page, monkeypatch):
    players = []
    monkeypatch.setattr(builtins, "display", players.append, raising=False)
    for _ in range(2):
        slider(lambda figure, inches: figure.set_figwidth(inches), [1, 2, 3])
    page.set_content("".join(player._repr_html_() for player in players))
    page.get_by_label("Move the slider").last.press("End")
    expect(page.locator("img").last).to_have_js_property("naturalWidth", 270)
    expect(page.locator("img").first).to_have_js_property("naturalWidth", 90)
