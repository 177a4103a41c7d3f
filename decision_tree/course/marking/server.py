"""The marking page and the live report, as an extension of Jupyter Server, which guards them.

Every Jupyter server in this environment loads this module, so the rest is imported on first use.
"""

import json
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import web
from tornado.routing import PathMatches, Rule

PREFIX = "decision-tree"
ACTIONS = "show|save|undo|flag|item"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    top = url_path_join(server.base_url, PREFIX, "([^/]+)")
    shared = {"root": Path(server.root_dir), "desks": {}}
    routes = [(f"{top}/api/({ACTIONS})", Api), (f"{top}/(mark|report|similar|feedback)", Page)]
    files = url_path_join(server.base_url, "files")
    saved = (
        r"feedback/(?P<student>[^/]+)/(?P<assignment>[^/]+)/(?P<notebook>[^/]+)",
        "reports/(?P<assignment>[^/]+)-similar",
    )
    rules = [Rule(FromTheViewer(rf"{files}/{path}\.html"), ToLivePage) for path in saved]
    server.web_app.add_handlers(".*$", [*((*route, shared) for route in routes), *rules])


class FromTheViewer(PathMatches):
    """JupyterLab's HTML viewer follows a link with no referrer, and Jupyter then refuses the file."""

    def match(self, request: Any) -> dict[str, Any] | None:
        is_link = request.headers.get("Sec-Fetch-Dest") == "iframe" and not request.query
        return super().match(request) if is_link else None


class ToLivePage(JupyterHandler):
    @web.authenticated
    def get(self, assignment: str, **which: str) -> None:
        page = f"feedback?{urlencode(which)}" if which else "similar"
        self.redirect(url_path_join(self.base_url, PREFIX, quote(assignment), page))


class Handler(JupyterHandler):
    auth_resource = "contents"  # Whoever may change the course's files may mark.
    nonce = ""

    def initialize(self, root: Path, desks: dict[str, Any]) -> None:
        self.root, self.desks = root, desks

    @property
    def content_security_policy(self) -> str:
        scripts = f"; script-src 'nonce-{self.nonce}'; connect-src 'self'" if self.nonce else ""
        return f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'{scripts}"

    def answer(self, make: Any, refusal: Any) -> None:
        from sqlalchemy.exc import DBAPIError

        from ...grading.errors import CannotGrade, one_line
        from .book import Clash

        try:
            self.finish(make())
        except (CannotGrade, DBAPIError, OSError) as error:
            self.set_status(409 if isinstance(error, Clash) else 400)
            self.finish(refusal(one_line(error) if isinstance(error, DBAPIError) else str(error)))


class Page(Handler):
    @web.authenticated
    @authorized
    def get(self, assignment: str, page: str) -> None:
        from markupsafe import Markup

        self.set_header("Cache-Control", "no-store")
        self.answer(lambda: self._page(assignment, page), Markup("<!doctype html><p>{}").format)

    def _page(self, assignment: str, page: str) -> str:
        from ..folder import Course
        from . import pages

        (course := Course(self.root)).assignments(assignment)
        formgrader = url_path_join(self.base_url, "formgrader")
        if page == "report":
            return pages.report(course, assignment, formgrader)
        if page == "similar":
            return pages.similar(course, assignment)
        if page == "feedback":
            return pages.feedback(
                course, assignment, *map(self.get_argument, ("student", "notebook"))
            )
        if desk := self.desks.pop(assignment, None):  # The source or the settings may have changed.
            desk.store.gradebook.close()
        self.nonce = secrets.token_urlsafe()
        self.set_header("Content-Security-Policy", self.content_security_policy)
        # A token or a password gives a made-up name. A hub gives the marker's own.
        user = "" if self.current_user.name.startswith("Anonymous") else self.current_user.name
        return pages.marking(assignment, formgrader, self.xsrf_token.decode(), self.nonce, user)


class Api(Handler):
    @web.authenticated
    @authorized
    def post(self, assignment: str, action: str) -> None:
        self.answer(lambda: self._act(assignment, action), lambda message: {"message": message})

    def _act(self, assignment: str, action: str) -> dict[str, Any]:
        from ..folder import Course
        from .actions import Actions
        from .desk import Desk

        if assignment in self.desks and self.desks[assignment].is_stale:
            self.desks.pop(assignment).store.gradebook.close()
        if assignment not in self.desks:
            (course := Course(self.root)).assignments(assignment)
            self.desks[assignment] = Desk(course.store(), assignment)
        desk, given = self.desks[assignment], json.loads(self.request.body)
        try:
            actions = Actions(desk, *map(given.pop, ("question", "tab", "marker", "names")))
            return getattr(actions, action)(**given)
        finally:
            desk.store.db.rollback()
