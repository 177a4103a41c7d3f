"""The marking page in a real browser, its files, and the search for similar work, for a large class."""

import random
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from decision_tree.course.batch import grade
from decision_tree.course.made_up import hand_in
from decision_tree.course.marking.desk import Desk
from decision_tree.course.marking.offline import read_back, write_out
from decision_tree.course.similar.writing import write_similar

from .classes import make_class
from .similar import CLASS, notebooks
from .timing import compile_bytecode
from .week import stopwatch

NEXT = """() => new Promise((done) => {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
    new MutationObserver(() => done(performance.now() - start)).observe(document.body, {attributes: true});
})"""


def mixed_students(count: int) -> list[dict]:
    """Each has parts of several of the made-up class, so that few answers are identical."""
    rng, honest = random.Random(0), CLASS["honest"]
    sentences = [part for student in honest for part in student["written_answer"].split(". ")]
    return [
        {cell: rng.choice(honest)[cell] for cell in honest[0]}
        | {"written_answer": ". ".join(rng.sample(sentences, 3))}
        for _ in range(count)
    ]


@click.command()
@click.option("--students", default=2000, show_default=True)
def main(students: int) -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as name:
        course = make_class(Path(name), "warmup", range(0))
        with course.store() as store:
            master = (assignment := store.assignment("warmup")).masters["warmup"]
        for number, notebook in enumerate(notebooks(master, mixed_students(students))):
            hand_in(course, master, f"student{number}", notebook)
        records = grade(course, "warmup").records
        with stopwatch("similar work"):
            write_similar(assignment, records, {})
        _time_the_page(course.root)
        with course.store() as store:
            with stopwatch("mark --to"):
                print(*write_out(Desk(store, "warmup"), path := course.root / "marks.csv", []))
            path.write_text(path.read_text("utf-8-sig").replace(",1.0,,,\n", ",1.0,1,,\n"), "utf-8")
            with stopwatch("mark --from"):
                print(read_back(Desk(store, "warmup"), path))


def _time_the_page(root: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        f"--port={port}",
        f"--IdentityProvider.token={token}",
    ]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=root, stderr=subprocess.DEVNULL
    )
    try:
        time.sleep(8)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            for what in ("open the page", "open it again"):
                with stopwatch(what):
                    page.goto(f"http://127.0.0.1:{port}/decision-tree/warmup/mark?token={token}")
                    page.wait_for_selector("body[aria-busy=false]")
            page.fill("#marker", "Ann")
            page.keyboard.press("Escape")
            times = []
            for _ in range(50):
                page.keyboard.press("1")
                times.append(page.evaluate(NEXT))
            print(
                f"save and show the next: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
            )
            with stopwatch("live report"):
                page.get_by_role("link", name="Class report").click()
                page.wait_for_selector("text=Every student")
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    main()
