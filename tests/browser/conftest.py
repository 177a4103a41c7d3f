"""A real JupyterLab on loopback, and headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import time

import pytest
from helpers import SCRIPTS
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    found = [
        os.environ.get("CHROMIUM"),
        *map(shutil.which, ("chromium", "chromium-browser", "google-chrome")),
    ]
    if not any(found):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No browser: install Chromium, or set CHROMIUM to its path."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, found)))


@pytest.fixture
def page(browser, tmp_path):
    """Nothing but loopback and local files can be reached. A last screenshot is kept."""
    context = browser.new_context(viewport={"width": 1300, "height": 900})
    context.set_default_timeout(PATIENCE)
    context.route(
        lambda url: not url.startswith(("http://127.0.0.1:", "file:")), lambda route: route.abort()
    )
    yield (page := context.new_page())
    page.screenshot(path=tmp_path / "last.png")
    context.close()


@pytest.fixture
def lab(tmp_path):
    """Starts JupyterLab in a folder, and gives its address and token."""
    servers = []

    def start(folder, *launcher, port=0):
        private, token = tmp_path / f"jupyter-{len(servers)}", secrets.token_hex()
        names = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR")
        command = [
            *(launcher or [SCRIPTS / "jupyter-lab"]), "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}",
            "--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly",
        ]  # fmt: skip
        with (tmp_path / f"{private.name}.log").open("w") as log:
            servers.append(
                subprocess.Popen(
                    command,
                    cwd=folder,
                    env=os.environ | dict.fromkeys(names, str(private)),
                    stderr=log,
                )
            )
        while (
            not (info := [path.read_text() for path in private.glob("jpserver-*.json")])
            or "}" not in info[0]
        ):
            assert servers[-1].poll() is None
            time.sleep(0.1)
        return json.loads(info[0])["url"], token

    start.servers = servers
    yield start
    for server in servers:
        server.terminate()
        server.wait()
