import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def root(tmp_path):
    """The frozen course. test_frozen_course.py says what it holds."""
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path
