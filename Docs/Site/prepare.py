"""Makes the folder that Sphinx reads: the manual, the API reference, and the sources that they link to."""

import argparse
import shutil
import sys
from pathlib import Path

import fortran
import headers
import links
from common import DOCS, Refusal


def prepare(build: Path) -> None:
    source = build / "source"
    shutil.copytree(DOCS, source, ignore=shutil.ignore_patterns("Site", "__pycache__"))
    links.serve_linked_sources(source)

    for pages in (headers.cxx_reference(build / "cxx"), headers.c_reference(build / "c"), fortran.reference()):
        for name, text in pages.items():
            page = source / "reference" / f"{name}.rst"
            if not page.exists():
                raise Refusal(f"the reference has no page for {name}; add Docs/reference/{name}.rst")
            page.write_text(page.read_text(encoding="utf-8") + text, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a new folder, which gets source/ and Doxygen's XML")
    arguments = parser.parse_args()
    try:
        prepare(arguments.build.resolve())
    except (Refusal, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
