"""Our tables live in the gradebook, so that one commit covers a mark and its provenance."""

from sqlalchemy import Column, Integer, MetaData, String, Table, Text

metadata = MetaData()


def _table(name: str, *keys: str) -> Table:
    """Each row holds one record, as JSON."""
    columns = [Column(key, String(128), primary_key=True) for key in keys]
    return Table(
        f"decision_tree_{name}", metadata, *columns, Column("content", Text, nullable=False)
    )


masters = _table("master", "assignment", "notebook")
results = _table("result", "assignment", "student", "notebook")
origins = _table("origin", "assignment", "student")
set_aside = _table("set_aside", "assignment", "notebook", "cell", "student")  # See `revising`.
people = _table("person", "student")
attempts = _table("attempt", "assignment", "student", "number")
extensions = _table("extension", "assignment", "student")  # In seconds.
exported = _table("exported", "assignment", "row")  # Each mark that we have put in a sheet's row.
rubrics = _table("rubric", "assignment", "notebook", "cell")
marking = _table("marking", "assignment", "notebook", "cell", "student")  # See `hand_marks`.
claims = _table("claim", "assignment", "tab")  # The answer that each marker's browser is showing.
formats = Table("decision_tree_format", metadata, Column("version", Integer, primary_key=True))
