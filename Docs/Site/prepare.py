"""Makes the folder that Sphinx reads: the manual, the API reference, and the sources that they link to."""

import argparse
import shutil
import sys
from pathlib import Path

import fortran
import headers
import links
from common import DOCS, ROOT, Refusal

PROMISED_NAMES = ROOT / "Tests/Consumers/Release1/names.txt"


def require_promised(names: set[str]) -> None:
    lost = sorted(set(PROMISED_NAMES.read_text(encoding="utf-8").splitlines()) - names)
    if lost:
        raise Refusal(f"{PROMISED_NAMES.relative_to(ROOT)} promises names that the reference lacks; bring them back:\n"
                      + "\n".join(lost))


def prepare(build: Path, writes_names: bool) -> None:
    source = build / "source"
    shutil.copytree(DOCS, source, ignore=shutil.ignore_patterns("Site", "__pycache__"))
    links.serve_linked_sources(source)

    references = {"C++": headers.cxx_reference(build / "cxx"), "C": headers.c_reference(build / "c"),
                  "Fortran": fortran.reference()}
    for reference in references.values():
        for name, text in reference.pages.items():
            page = source / "reference" / f"{name}.rst"
            if not page.exists():
                raise Refusal(f"the reference has no page for {name}; add Docs/reference/{name}.rst")
            page.write_text(page.read_text(encoding="utf-8") + text, encoding="utf-8")

    names = {f"{language} {name}" for language, reference in references.items() for name in reference.names}
    if writes_names:
        PROMISED_NAMES.write_text("".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
    require_promised(names)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a new folder, which gets source/ and Doxygen's XML")
    parser.add_argument("--write-names", action="store_true", help="replace the list of promised names")
    arguments = parser.parse_args()
    try:
        prepare(arguments.build.resolve(), arguments.write_names)
    except (Refusal, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
