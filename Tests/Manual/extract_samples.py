"""Writes the manual's samples as source files. README.md here has the convention."""

import argparse
import re
import sys
from dataclasses import dataclass
from pathlib import Path

BLOCK = re.compile(r"(?:^ *<!--(?P<note>(?:(?!-->).)*)-->\s*?\n)?"
                   r"^ *(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n(?P<code>.*?)^ *(?P=fence)$",
                   re.MULTILINE | re.DOTALL)
FORTRAN_PROCEDURE = re.compile(r"^(?!end\b)([\w()=, ]+ )?(subroutine|function) \w+", re.MULTILINE)
NOT_COMPILED = ("", "text", "sh", "cmake", "python", "json", "{toctree}")


@dataclass
class Sample:
    page: Path
    line: int
    language: str
    note: str
    code: str
    run_as: str = ""

    def noted(self, word):
        """What follows `word:` in its comment."""
        return self.note.removeprefix(f"{word}:").strip() if self.note.startswith(f"{word}:") else ""

    def located(self, text, lines_down=0):
        return f'#line {self.line + lines_down} "{self.page}"\n{text}\n'

    def refuse(self, problem):
        sys.exit(f"{self.page}:{self.line - 1}: {problem}; see Tests/Manual/README.md")


def samples_of(page):
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start("code")) + 1
        note = re.fullmatch(r"(?:run as (\w+);)?\s*(.*)", (block["note"] or "").strip(), re.DOTALL)
        yield Sample(page, line, block["language"].strip(), note[2], block["code"], note[1] or "")


def as_c(sample, name):
    if sample.note == "top level":
        return sample.located(sample.code)
    given, end = sample.noted("given") or "void", "}"
    if sample.run_as:  # a test can run a simulation while the sample's variables still live
        given, end = given + ", const std::function<void()>& then = [] {}", "then();\n}"
    return sample.located(f"void {name}({given}) {{", -2) + sample.located(sample.code + end)


def as_cpp(sample, name):
    includes = re.findall(r"^#include.*\n", sample.code, re.MULTILINE)  # their guards then empty them in place
    return f"{''.join(includes)}namespace {name} {{\nusing namespace ashlar;\n{as_c(sample, 'sample')}}}\n"


def as_fortran(sample, name):
    if sample.note == "top level":
        return sample.located(sample.code)
    procedure = FORTRAN_PROCEDURE.search(sample.code)
    body = sample.code[:procedure.start()] if procedure else sample.code
    return (f"module {name}\nuse, intrinsic :: iso_fortran_env, only: real64\nuse ashlar\nuse ashlar_offload\n"
            "implicit none\n"
            + sample.located(sample.noted("given") + "\ncontains\nsubroutine sample()", -2)
            + sample.located(body + "end subroutine")
            + sample.located(sample.code[len(body):] + "end module", body.count("\n")))


# The file that a language's samples share, how it begins, and what wraps each.
LANGUAGES = {
    "cpp": ("samples.cpp", "#include <ashlar/ashlar.hpp>\n", as_cpp),
    "c": ("samples.c", "#include <ashlar.h>\n", as_c),
    "fortran": ("samples.F90", "", as_fortran),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, nargs="+", required=True)
    parser.add_argument("--files", nargs="*", default=[], help="the whole files that the pages must hold")
    arguments = parser.parse_args()

    files = {name: start for name, start, _ in LANGUAGES.values()} | {"samples_to_run.hpp": ""}
    for number, sample in enumerate(sample for page in arguments.pages for sample in samples_of(page.resolve())):
        if name := sample.noted("file"):
            if name not in arguments.files or name in files:
                sample.refuse(f"{name} is given twice, or Tests/Manual/CMakeLists.txt does not list it")
            files[name] = sample.located(sample.code) if sample.language in LANGUAGES else sample.code
        elif sample.run_as:
            files["samples_to_run.hpp"] += as_cpp(sample, f"manual::{sample.run_as}")
        elif sample.language in LANGUAGES:
            name, _, wrap = LANGUAGES[sample.language]
            files[name] += wrap(sample, f"sample_{number}")
        elif sample.language not in NOT_COMPILED:
            sample.refuse(f"a block of '{sample.language}' would not be compiled: call it cpp, c, fortran or text")
    for name in set(arguments.files) - set(files):
        sys.exit(f"no page has a block after <!-- file: {name} -->")

    for name, text in files.items():
        if not Path(name).exists() or Path(name).read_text(encoding="utf-8") != text:  # or else it is compiled again
            Path(name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
