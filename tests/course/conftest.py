import glob
import os
import shutil
import subprocess
import tempfile

import pytest


@pytest.fixture
def postgresql():
    """The address of a server of the test's own, on a socket in its folder."""
    found = [shutil.which("pg_ctl"), *glob.glob("/usr/lib/postgresql/*/bin/pg_ctl")]
    if not any(found):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No PostgreSQL: pg_ctl is missing.")
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)

        def pg_ctl(*arguments):
            command = [next(filter(None, found)), "-s", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder)

        pg_ctl("init", "-o", "--no-sync --auth=trust --username=test --encoding=UTF8 --locale=C")
        pg_ctl("start", "-l", f"{folder}/log", "-o", f"-F -h '' -k {folder}")
        yield f"postgresql+psycopg://test@/postgres?host={folder}"
        pg_ctl("stop", "-m", "immediate")
