"""Install conda-forge's Python into the given folder. The system's Python, however old, runs this."""

import asyncio
import sys

import rattler


async def install(folder: str) -> None:
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["python=3.11.17"], virtual_packages=system)
    await rattler.install(packages, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1]))
