"""Bring a course of ours, or a stock nbgrader course, up to this release."""

import ast
import json
import re
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from ..grading.building.build import built
from ..grading.config_guard import CONFIG, GUARD
from ..grading.errors import CannotGrade
from ..grading.files import Files, trusted_files, write_files
from ..grading.gradebook.backup import back_up
from ..grading.gradebook.store import Store
from ..grading.notebook.cells import names_in
from ..grading.runner.statements import bound_names
from . import template
from .adopting import adopt
from .config import OPTIONAL, load_config, unplugged, value_of
from .folder import LOCK, Course, is_nbgraders, locked

# The config and the notebooks' digests of release 0.1.0, whose courses keep no record of them.
FIRST_RELEASE = json.loads(Path(__file__).with_name("first_release.json").read_bytes())
HOOK, SETTINGS_START = "BaseConverter.pre_convert_hook", "# Your settings."


def upgrade(root: Path) -> Iterator[str]:
    """Yields what was changed, and what was left."""
    if not is_nbgraders(root):
        raise CannotGrade("This is no course folder. Go to one, or run `decision-tree init DIR`.")
    if (root / LOCK).exists():  # Before anything changes. Making the file would be a change.
        with locked(root):
            pass
    copies = root / "backups" / f"{datetime.now(UTC):%Y%m%dT%H%M%S}"
    before = load_config(root).config
    was_ours = not unplugged(before)
    new = _new_configs(root) | template.gitignore(root)
    old = {name: (root / name).read_bytes() for name in new if (root / name).exists()}
    try:
        write_files(root, new)
        _require_settings_kept(before, load_config(root).config)
        course = Course(root)
        store = course.store()
    except BaseException:
        for name in new:
            (root / name).unlink(missing_ok=True)
        write_files(root, old)
        raise
    write_files(copies, old)
    yield from (f"{'Changed' if name in old else 'Added'} {name}." for name in new)
    with store, course.locked():
        yield from store.notes
        if not was_ours:
            yield f"The gradebook as it was is {back_up(store.gradebook, str(root))}."
        yield from _update_sources(course, store, copies, was_ours)
        yield from _rebuild(course, store, copies)
        for name in course.assignments():
            adopt(store, store.assignment(name))
    if copies.exists():
        yield f"Your settings and marks are kept. The old files are in {copies.relative_to(root)}."
    yield "The course is up to date."


def _new_configs(root: Path) -> Files:
    """Those that must change: our opening lines, then whatever the instructor wrote."""
    ours, new = template.configs(), {}
    own = (root / CONFIG).read_text("utf-8-sig") if (root / CONFIG).exists() else ""
    if "plug_in(c)" not in own:
        head, start, rest = ours[CONFIG].decode().partition(SETTINGS_START)
        opening = head + start + rest.partition("\n")[0]
        future = "".join(re.findall("^from __future__ .*\n", own, re.M))  # It must come first.
        new[CONFIG] = f"{future}{opening}\n{_instructors_part(own.replace(future, ''))}\n".encode()
    guard = json.loads((root / GUARD).read_bytes()) if (root / GUARD).exists() else {}
    for section, settings in json.loads(ours[GUARD]).items():
        if not settings.items() <= guard.setdefault(section, {}).items():
            guard[section] |= settings
            new[GUARD] = json.dumps(guard, indent=2).encode() + b"\n"
    return new


def _instructors_part(config: str) -> str:
    """`config`, without the statements and comments that release 0.1.0 put there."""
    given = FIRST_RELEASE["config"]
    statements = {ast.dump(statement) for statement in ast.parse("\n".join(given)).body}
    body, lines = ast.parse(config).body, config.split("\n")
    own = [statement for statement in body if ast.dump(statement) not in statements]
    for statement in reversed(body):  # The instructor may use a name that we defined.
        used = set().union(*map(names_in, own)) - {"c"}
        own += [statement] * bool(bound_names(statement) & used)

    def spanned(some: list[ast.stmt]) -> set[int]:
        return {n for s in some for n in range(s.lineno - 1, s.end_lineno or s.lineno)}

    dropped = spanned(body) | {n for n, line in enumerate(lines) if line and line in given}
    kept = (line for n, line in enumerate(lines) if n in spanned(own) or n not in dropped)
    return "\n".join(kept).strip("\n")


def _require_settings_kept(before: dict, after: dict) -> None:
    guard = value_of(json.loads(template.configs()[GUARD]), HOOK)
    for setting, ours in (OPTIONAL | {HOOK: guard}).items():
        if value_of(before, setting) not in (None, ours) and value_of(after, setting) == ours:
            place = (
                "one converter, such as c.Autograde"
                if setting == HOOK
                else f"this course's {CONFIG}"
            )
            raise CannotGrade(
                f"Your {setting} would be lost. Move it to {place}. Nothing was changed."
            )
    if clashes := unplugged(after):
        raise CannotGrade(
            f"Our steps must go in {clashes[0]}. Remove your own setting of it. Nothing was changed."
        )


def _update_sources(course: Course, store: Store, copies: Path, was_ours: bool) -> Iterator[str]:
    record = course.root / template.GIVEN
    given = json.loads(record.read_bytes()) if record.exists() else {}
    given = given or (dict(FIRST_RELEASE["sources"]) if was_ours else {})
    for name in template.syllabus():
        folder, files = course.path("source", name), template.source(name)
        have, latest = template.digests(trusted_files(folder)), template.digests(files)
        if have == latest:
            given[name] = latest
        elif not have and name in given:
            yield f"Left out {name}, which you have removed."
        elif have and have != given.get(name):
            yield f"Left {name}, which {'you have edited' if name in given else 'is your own'}."
        elif have and (store.assignment(name).students() or store.records(name)):
            yield f"Left {name}, which has been handed in."
        else:
            if have:
                shutil.copytree(folder, copies / "source" / name)
                shutil.rmtree(folder)
            write_files(folder, files)
            course.path("release", name).mkdir(parents=True, exist_ok=True)  # So that it is built.
            given[name] = latest
            yield f"{'Updated' if have else 'Added'} {name}."
    write_files(course.root, template.record(given))


def _rebuild(course: Course, store: Store, copies: Path) -> Iterator[str]:
    """Drafts, which have no release, are left alone."""
    for name in course.assignments():
        release = course.path("release", name)
        if not (release.exists() or store.records(name)) or not store.assignment(name).needs_build:
            continue
        old = trusted_files(release)
        try:
            yield from built(store, name)[1]
        except CannotGrade as error:
            yield f"Needs your attention: {error}"
        if trusted_files(release) != old:
            write_files(copies / "release" / name, old)
            yield f"Built {name}."
