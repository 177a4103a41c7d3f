"""Stop one of nbgrader's converters with one line, in place of a traceback."""

import contextlib
from collections.abc import Iterator
from typing import Any

from nbgrader.converters import NbGraderException
from sqlalchemy.exc import DBAPIError
from traitlets import TraitError

from .errors import CannotGrade, one_line


@contextlib.contextmanager
def stopping_nbgrader(converter: Any) -> Iterator[None]:
    try:
        yield
    except (CannotGrade, DBAPIError, TraitError) as error:
        converter.log.error("%s", one_line(error))
        raise NbGraderException(one_line(error)) from None
