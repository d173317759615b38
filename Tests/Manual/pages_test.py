"""The pages' links lead somewhere, the messages that they quote exist, and no sample escapes the compiler."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["ASHLAR_SOURCE"])
MANUAL = sorted(SOURCE.glob("Docs/*.md"))


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def links_of(page):
    text = re.sub(r"`[^`\n]*`", "", prose_of(page))
    return [link for link in re.findall(r"\]\(([^)]+)\)", text) if "://" not in link]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\(.*?\)", "", prose_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def messages():
    """The sources, with each string that is split over lines joined again."""
    files = [file for folder in ("Src", "Tools/Command", "Tools/CMake") for file in (SOURCE / folder).rglob("*")]
    return "\n".join(re.sub(r'"\s*\n\s*"', "", file.read_text(encoding="utf-8")) for file in files if file.is_file())


class Pages(unittest.TestCase):
    def test_links_lead_to_files_and_headings(self):
        for page in [*SOURCE.glob("*.md"), *MANUAL, *SOURCE.glob("Tutorials/*/README.md")]:
            for link in links_of(page):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                with self.subTest(page=str(page), link=link):
                    self.assertTrue(target.exists())
                    if anchor and target.suffix == ".md":
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_leads_to_every_page(self):
        linked = {link.partition("#")[0] for link in links_of(SOURCE / "README.md")}
        self.assertEqual({f"Docs/{page.name}" for page in MANUAL} - linked, {"Docs/index.md"})

    def test_quoted_messages_are_in_the_sources(self):
        tables = re.findall(r"^\| Message \|.*?\n\n", prose_of(SOURCE / "Docs/errors.md") + "\n", re.M | re.S)
        cells = re.findall(r"^\|(.*?)\|", "".join(tables), re.MULTILINE)
        quotes = re.findall(r"`(.*?)`", "".join(cells))
        self.assertGreater(len(quotes), 100)
        text = messages()
        missing = [quote for quote in quotes if not re.search(".*".join(map(re.escape, quote.split("…"))), text)]
        self.assertEqual(missing, [])

    def test_a_block_that_would_not_be_compiled_is_refused(self):
        for page in ("\n```c++\nint n;\n```\n", "<!-- file: unlisted.cpp -->\n```cpp\nint n;\n```\n"):
            with self.subTest(page=page), tempfile.TemporaryDirectory() as folder:
                Path(folder, "page.md").write_text(page)
                command = [sys.executable, SOURCE / "Tests/Manual/extract_samples.py", "--pages", "page.md"]
                result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
                self.assertEqual(result.returncode, 1)
                self.assertIn("page.md:2: ", result.stderr)


if __name__ == "__main__":
    unittest.main()
