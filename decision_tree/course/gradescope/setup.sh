#!/usr/bin/env bash
# Everything goes into /opt/decision-tree, since Gradescope's harness needs the system's Python as it is.
set -euo pipefail
umask 022
cd /autograder/source
home=/opt/decision-tree

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  ca-certificates libseccomp2 python3-venv >/dev/null

tools=$(mktemp -d)
/usr/bin/python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --no-cache-dir py-rattler==0.21.0 "$(grep '^uv==' pins.txt)"
# The system's Python may be too old for the grader, but it can fetch conda-forge's.
XDG_CACHE_HOME="$tools" "$tools/bin/python" - "$home" <<'PYTHON'
import asyncio, os, sys, rattler

async def install():
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["python=3.11.17"], virtual_packages=system)
    await rattler.install(packages, sys.argv[1], show_progress=False)
    os._exit(0)  # Its threads often crash a Python that shuts down in the usual way.

asyncio.run(install())
PYTHON
"$tools/bin/uv" pip install --quiet --no-cache --compile-bytecode --python "$home/bin/python" \
  --constraints pins.txt --requirements requirements.txt
rm -rf "$tools"

"$home/bin/python" -m compileall -q decision_tree
XDG_CACHE_HOME="$home/cache" "$home/bin/python" -m decision_tree in-gradescope --prove /autograder
