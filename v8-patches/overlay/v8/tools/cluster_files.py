"""Groups C++ sources into unity files, for v8/gni/cluster_build.gni.

V8 has a script of this name, which the crate leaves out.
"""

import argparse
from collections import defaultdict
from pathlib import Path, PurePosixPath

# Their macros or helpers clash with those of their neighbours.
COMPILED_ALONE = {"interpreter-generator-tsa.cc", "js-plural-rules-internal.cc"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--compute-filenames", action="store_true")
    mode.add_argument("--generate", action="store_true")
    parser.add_argument("--prefix", required=True)
    parser.add_argument("--cluster-size", type=int, required=True)
    parser.add_argument("--small-cluster-size", type=int, required=True)
    parser.add_argument("--small-cluster-dirs", action="append", default=[])
    parser.add_argument("--output-dir", type=Path)
    parser.add_argument("--strip-prefix", default="")
    parser.add_argument("--include-prefix", default="")
    parser.add_argument("sources", nargs="+", type=PurePosixPath)
    return parser.parse_args()


def clusters(args: argparse.Namespace) -> dict[str, list[PurePosixPath]]:
    """Names clusters by folder, so that a new file disturbs its own folder alone."""
    groups: dict[PurePosixPath, list[PurePosixPath]] = defaultdict(list)
    for source in sorted(args.sources):
        groups[source if source.name in COMPILED_ALONE else source.parent].append(source)

    named = {}
    for group, sources in groups.items():
        is_heavy = str(group).endswith(tuple(args.small_cluster_dirs))
        size = args.small_cluster_size if is_heavy else args.cluster_size
        stem = "-".join(part for part in group.parts if part not in ("..", "v8", "src"))
        for number, start in enumerate(range(0, len(sources), size)):
            named[f"{args.prefix}-{stem}-{number}.cc"] = sources[start : start + size]
    return named


def write_if_changed(path: Path, text: str) -> None:
    """An untouched file keeps its time stamp, and ninja does not compile it again."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def main() -> None:
    args = parse_arguments()
    for name, sources in clusters(args).items():
        if args.compute_filenames:
            print(name)
            continue
        paths = (args.include_prefix + str(s).removeprefix(args.strip_prefix) for s in sources)
        write_if_changed(args.output_dir / name, "".join(f'#include "{p}"\n' for p in paths))


if __name__ == "__main__":
    main()
