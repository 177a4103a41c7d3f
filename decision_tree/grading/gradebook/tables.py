"""Our tables live in the gradebook, so that one commit covers a mark and its provenance."""

from sqlalchemy import Column, MetaData, String, Table, Text

metadata = MetaData()

masters = Table(
    "decision_tree_master",
    metadata,
    Column("assignment", String(128), primary_key=True),
    Column("notebook", String(128), primary_key=True),
    Column("content", Text, nullable=False),
)

results = Table(
    "decision_tree_result",
    metadata,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("notebook", String(128), primary_key=True),
    Column("content", Text, nullable=False),
)

origins = Table(
    "decision_tree_origin",
    metadata,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("content", Text, nullable=False),
)
