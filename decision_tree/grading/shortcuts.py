"""On import, give nbgrader two quicker ways to the same results."""

import functools
import json
from types import SimpleNamespace
from typing import Any

import jsonschema
from nbgrader import api, dbutil
from nbgrader.nbgraderformat import common


def _alembic_version() -> str:
    """For each new gradebook, nbgrader starts another Python to ask this."""
    from alembic.script import ScriptDirectory

    return str(ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head())


@functools.cache
def _validator(schema: str) -> Any:
    return jsonschema.validators.validator_for(loaded := json.loads(schema))(loaded)


def _validate(metadata: Any, schema: dict) -> None:
    """For each cell, nbgrader has its own schema checked again."""
    _validator(json.dumps(schema)).validate(metadata)


api.get_alembic_version = _alembic_version
common.jsonschema = SimpleNamespace(validate=_validate)
