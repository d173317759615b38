"""Gives each file or folder that the manual links to a page of the site, under repository/."""

import os
import re
import shutil
from pathlib import Path

from common import DOCS, ROOT, Refusal

# Code is matched only to be passed over.
CODE_OR_LINK = re.compile(r"^ *(?P<fence>```+).*?^ *(?P=fence)|(?P<ticks>`+).+?(?P=ticks)"
                          r"|(?P<lead>\]\(|^\[[^]^\n]+\]: +)(?P<path>[^\s()#:]+)(?P<anchor>#[^\s)]*)?(?=[\s)])",
                          re.MULTILINE | re.DOTALL)
LANGUAGES = {".c": "c", ".h": "c", ".cpp": "cpp", ".hpp": "cpp", ".cu": "cpp", ".f90": "fortran", ".inc": "fortran",
             ".py": "python", ".sh": "sh", ".cmake": "cmake", "CMakeLists.txt": "cmake", ".json": "json",
             ".yml": "yaml"}


def text_of(file: Path) -> str | None:
    """None unless it is text."""
    try:
        text = file.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text


def folder_page(folder: Path) -> str:
    """Subfolders are followed only to a README, so that one link does not bring in a whole tree."""
    def entry(path: Path) -> str:
        if path.is_file():
            return f"- [`{path.name}`]({path.name})\n"
        return f"- [`{path.name}/`]({path.name})\n" if (path / "README.md").exists() else f"- `{path.name}/`\n"

    readme = folder / "README.md"
    start = f"{text_of(readme)}\n## Files\n" if readme.exists() else f"# `{folder.relative_to(ROOT)}`\n"
    return start + "\n" + "".join(entry(path) for path in sorted(folder.iterdir()) if path != readme)


def file_page(file: Path, text: str) -> str:
    language = LANGUAGES.get(file.suffix) or LANGUAGES.get(file.name, "text")
    fence = "`" * max(len(ticks) + 1 for ticks in re.findall("`+", text + "\n``"))
    return f"# `{file.relative_to(ROOT)}`\n\n{fence}{language}\n{text.rstrip()}\n{fence}\n"


class Site:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.served: set[Path] = set()

    def with_links(self, text: str, original: Path, page: Path) -> str:
        """Markdown whose links are relative to `original`, as it must be in `page`."""
        def redirect(match: re.Match[str]) -> str:
            if not match["path"]:
                return match[0]
            target = (original.parent / match["path"]).resolve()
            if not target.exists() or not target.is_relative_to(ROOT):
                line = text.count("\n", 0, match.start()) + 1
                raise Refusal(f"{original.relative_to(ROOT)}:{line}: links to {match['path']}, which the repository "
                              "does not have")
            anchor = (match["anchor"] or "") if target.is_dir() or target.suffix == ".md" else ""
            return match["lead"] + os.path.relpath(self.serve(target), page.parent) + anchor

        return CODE_OR_LINK.sub(redirect, text)

    def serve(self, target: Path) -> Path:
        """Where the site has it."""
        if target == DOCS:
            return self.source / "index.md"
        text = text_of(target) if target.is_file() else ""
        if target.is_relative_to(DOCS) and (text is None or target.suffix in (".md", ".rst", ".svg")):
            return self.source / target.relative_to(DOCS)
        if target.name == "README.md" and target.parent != ROOT:
            return self.serve(target.parent)

        copy = self.source / "repository" / target.relative_to(ROOT)
        if text is None or target.suffix == ".svg":
            copy.parent.mkdir(parents=True, exist_ok=True)
            return Path(shutil.copyfile(target, copy))
        page = copy / "index.md" if target.is_dir() else copy.with_name(copy.name.removesuffix(".md") + ".md")
        if target not in self.served:
            self.served.add(target)
            self.write_page(target, text, page)
        return page

    def write_page(self, target: Path, text: str, page: Path) -> None:
        settings = "orphan: true\n"
        if target.is_dir():
            text = self.with_links(folder_page(target), target / "README.md", page)
        elif target.suffix == ".md":
            text = self.with_links(text, target, page)
        else:
            text = file_page(target, text)
            settings += "nosearch: true\n"
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(f"---\n{settings}---\n{text}", encoding="utf-8")


def serve_linked_sources(source: Path) -> None:
    """`source` is a copy of Docs."""
    site = Site(source)
    for page in sorted(source.rglob("*.md")):
        text = site.with_links(page.read_text(encoding="utf-8"), DOCS / page.relative_to(source), page)
        page.write_text(text, encoding="utf-8")
