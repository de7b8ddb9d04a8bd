"""Installs conda-forge packages into a prefix, on a host that has no conda client."""

import argparse
import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, MatchSpec, VirtualPackage, install, solve


async def create(prefix: Path, cache: Path, specs: list[str], with_dependencies: bool) -> None:
    # Given as text, a specification is parsed more strictly than conda does.
    wanted = [MatchSpec(spec) for spec in specs]
    records = await solve(
        ["conda-forge"],
        wanted,
        gateway=Gateway(cache_dir=cache / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    if not with_dependencies:
        records = [each for each in records if any(spec.matches(each) for spec in wanted)]
    await install(records, prefix, cache_dir=cache / "packages", show_progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--no-deps", action="store_true")
    parser.add_argument("specs", nargs="+")
    args = parser.parse_args()
    try:
        asyncio.run(create(args.prefix, args.cache, args.specs, not args.no_deps))
    except Exception as error:  # The library's errors have no other base in common.
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # The library's threads can crash an interpreter that shuts down around them.
    os._exit(0)


if __name__ == "__main__":
    main()
