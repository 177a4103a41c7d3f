"""Copy the gradebook, from any database, to a SQLite file in the course folder."""

from datetime import UTC, datetime
from pathlib import Path

from nbgrader import api
from sqlalchemy import URL, Column, MetaData, String, Table, create_engine, inspect

from . import tables

ALEMBIC = Table("alembic_version", MetaData(), Column("version_num", String(32)))


def back_up(gradebook: api.Gradebook, course: str) -> str:
    """Returns the name of the copy."""
    path = Path(course, f"gradebook.db.{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.backup")
    present = inspect(gradebook.db.connection()).get_table_names()
    engine = create_engine(URL.create("sqlite", database=str(path)))
    with engine.begin() as copy:
        for table in [*api.Base.metadata.sorted_tables, *tables.metadata.sorted_tables, ALEMBIC]:
            if table.name in present:
                table.create(copy)
                if rows := gradebook.db.execute(table.select()).mappings().all():
                    copy.execute(table.insert(), rows)
    engine.dispose()
    return path.name
