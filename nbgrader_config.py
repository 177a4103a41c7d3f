"""Plugs decision_tree into nbgrader. Your own settings go at the end."""

from traitlets.config import Application

# Without this, nbgrader would log an error in this file and then grade on unprotected.
Application.raise_config_file_errors = True

from decision_tree.course.config import plug_in  # noqa: E402

c = get_config()  # noqa: F821
plug_in(c)

# Your settings. docs/settings.md lists ours; all of nbgrader's apply too.
c.CourseDirectory.course_id = "decision-trees"
# For Formgrader's Release and Collect, name a folder that you and your students can write to:
# c.Exchange.root = "/srv/nbgrader/exchange"
