"""The reference for Fortran: what `ashlar` and `ashlar_offload` give a program, read from the modules' own text.

It knows only the free-form subset that they use. A public name that it cannot find is an error.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from common import ROOT, Reference, Refusal, heading

MODULES = ROOT / "Src/Fortran"
PROCEDURE = re.compile(r"(?!end\b)[^'\"]*?\b(?:subroutine|function) (\w+) *\(([^)]*)\)(?:.*\bresult *\((\w+)\))?")
TYPE = re.compile(r"type(?:,.*)? *:: *(\w+)$")
OPENING = re.compile(r"(?:abstract )?interface\b|module (?!procedure)")
CLOSING = re.compile(r"end (module|type|interface|subroutine|function)\b")


@dataclass
class Statement:
    text: str
    comment: str = ""  # after !> or !<
    body: list["Statement"] = field(default_factory=list)

    @property
    def attributes(self) -> str:
        return self.text.partition("::")[0].strip()

    @property
    def items(self) -> list[str]:
        """What it declares, after the double colon."""
        return split_list(self.text.partition("::")[2])


@dataclass
class Entry:
    name: str
    code: str = ""
    comment: str = ""
    members: list["Entry"] = field(default_factory=list)


def split_list(text: str) -> list[str]:
    items, depth = [""], 0
    for letter in text:
        depth += (letter in "([") - (letter in ")]")
        if letter == "," and depth == 0:
            items.append("")
        else:
            items[-1] += letter
    return [item.strip() for item in items if item.strip()]


def name_of(item: str) -> str:
    return re.split(r"\W", item)[0]


def target_of(item: str) -> str:
    """The right side of `name => target`, or else the name."""
    return item.rpartition("=>")[2].strip()


def statements_of(file: Path) -> Iterator[Statement]:
    comment = ""
    for line in re.sub(r" *&\n *&?", " ", file.read_text(encoding="utf-8")).splitlines():
        line = line.strip()
        if line.startswith("!>"):
            comment += line[2:].strip() + "\n"
        elif line.startswith("include "):
            yield from statements_of(MODULES / line.split('"')[1])
        elif line and not line.startswith(("!", "#")):
            text, _, remark = line.partition("  !")
            yield Statement(text.strip(), (comment + (remark[1:] if remark.startswith("<") else "")).strip())
            comment = ""


def read_module(file: Path) -> Statement:
    open_units = [Statement("")]
    for statement in statements_of(file):
        if CLOSING.match(statement.text):
            open_units.pop()
            continue
        open_units[-1].body.append(statement)
        if any(pattern.match(statement.text) for pattern in (PROCEDURE, TYPE, OPENING)):
            open_units.append(statement)
    if len(open_units) != 1:
        raise Refusal(f"{file}: its units could not be told apart; end each with its keyword, as in `end function`")
    return open_units[0].body[0]


def declaration(attributes: str, items: list[str], comment: str = "") -> str:
    lines = textwrap.wrap(f"{attributes} :: {', '.join(items)}", 84, subsequent_indent="    ")
    return " &\n".join(lines) + (f"  ! {' '.join(comment.split())}" if comment else "")


def interface_of(procedure: Statement, name: str) -> str:
    """Its first line under the name that a program calls, and the declarations of its arguments and result."""
    match = PROCEDURE.match(procedure.text)
    assert match
    own_name, arguments, result = match.groups()
    shown = {argument: argument for argument in split_list(arguments)} | {result or own_name: name}
    first = f"{procedure.text[:match.start(1)]}{name}({arguments})"
    lines = [" &\n".join(textwrap.wrap(first, 84, subsequent_indent="    "))]
    for statement in procedure.body:
        items = [shown[name_of(item)] + item.removeprefix(name_of(item))
                 for item in statement.items if name_of(item) in shown]
        if items and not statement.text.startswith("import"):
            lines.append(textwrap.indent(declaration(statement.attributes, items, statement.comment), "  "))
    return "\n".join(lines)


class Module:
    def __init__(self, unit: Statement) -> None:
        self.unit = unit
        self.procedures = {match[1]: statement for statement in unit.body
                           if (match := PROCEDURE.match(statement.text))}

    def procedure(self, name: str, specifics: list[str], comment: str = "") -> Entry:
        found = [self.procedures[specific] for specific in specifics]
        comments = [comment, *(procedure.comment for procedure in found)]
        code = "\n\n".join(interface_of(procedure, name.rpartition("%")[2]) for procedure in found)
        return Entry(name, code, "\n\n".join(filter(None, comments)))

    def derived_type(self, name: str, definition: Statement) -> Entry:
        entry = Entry(name, definition.text.replace(", public", ""), definition.comment)
        is_private = False
        for statement in definition.body:
            if statement.text in ("private", "contains"):
                is_private = statement.text == "private"
            elif "private" in statement.attributes or (is_private and "public" not in statement.attributes):
                continue
            elif statement.attributes.startswith("generic"):
                entry.members.append(self.procedure(f"{name}%{statement.items[0].partition('=>')[0].strip()}",
                                                    list(map(target_of, statement.items)), statement.comment))
            elif statement.attributes.startswith("procedure") and "pointer" not in statement.attributes:
                entry.members += [self.procedure(f"{name}%{name_of(item)}", [target_of(item)], statement.comment)
                                  for item in statement.items]
            elif statement.items:
                entry.code += "\n" + textwrap.indent(
                    declaration(statement.attributes, statement.items, statement.comment), "  ")
        return entry

    def entries(self, wanted: set[str]) -> Iterator[Entry]:
        """In the order of the source, as comments build on each other."""
        for statement in self.unit.body:
            words = statement.text.split()
            if statement.text.startswith("use ashlar_c,"):
                for item in split_list(statement.text.replace("only:", ""))[1:]:
                    if name_of(item) in wanted:
                        yield Entry(name_of(item), comment=f"The C type :c:struct:`{target_of(item)}`.")
            elif (match := TYPE.match(statement.text)) and match[1] in wanted:
                yield self.derived_type(match[1], statement)
            elif (match := PROCEDURE.match(statement.text)) and match[1] in wanted:
                yield self.procedure(match[1], [match[1]])
            elif statement.text == "abstract interface":
                for routine in statement.body:
                    if (match := PROCEDURE.match(routine.text)) and match[1] in wanted:
                        code = textwrap.indent(interface_of(routine, match[1]), "  ")
                        yield Entry(match[1], f"abstract interface\n{code}", routine.comment)
            elif words[0] == "interface" and words[-1] in wanted:
                specifics = [item for line in statement.body
                             for item in split_list(re.sub(r"^(module )?procedure( ::)?", "", line.text))]
                yield self.procedure(words[-1], specifics, statement.comment)
            elif "parameter" in statement.attributes:
                attributes = statement.attributes.replace(", public", "")
                items = [item.partition(" =")[0] for item in statement.items if name_of(item) in wanted]
                if items:
                    yield Entry("\n".join(map(name_of, items)), declaration(attributes, items), statement.comment)


def render(entry: Entry) -> str:
    body = f"{entry.comment}\n\n"
    if entry.code:
        body = f".. code-block:: fortran\n\n{textwrap.indent(entry.code, '   ')}\n\n{body}"
    body += "".join(map(render, entry.members))
    return ".. fortran:: " + entry.name.replace("\n", "\n   ") + "\n\n" + textwrap.indent(body, "   ")


def introduction(name: str, module: Module) -> str:
    if name == "ashlar_calls":  # most of it, and its comment, are for the other modules
        return heading("Handles and errors")
    title = name.removeprefix("ashlar_").replace("_", " ").capitalize()
    title = title.replace("Amr", "AMR").replace("Runge kutta", "Runge-Kutta")
    return f"{heading(title)}{module.unit.comment}\n\n"


def reference() -> Reference:
    modules = {unit.text.split()[1]: Module(unit) for unit in map(read_module, sorted(MODULES.rglob("*.[fF]90")))}
    main = page_of("ashlar", modules, set())
    return {"fortran": main, "offload": page_of("ashlar_offload", modules, interfaces_in(main))}


def interfaces_in(page: str) -> set[str]:
    """Those of the routines that it asks a program to write."""
    return set(re.findall(r"procedure\((\w+)\)", page))


def page_of(umbrella: str, modules: dict[str, Module], listed_elsewhere: set[str]) -> str:
    """It has a section for each module that the umbrella takes names from."""
    exported: dict[str, set[str]] = {}
    for statement in modules[umbrella].unit.body:
        if match := re.match(r"use (\w+), *only:(.*)", statement.text):
            exported.setdefault(match[1], set()).update(split_list(match[2]))
        elif statement.text.startswith("use "):
            raise Refusal(f"module {umbrella} has `{statement.text}`; name what it takes, with `only`")

    listed: set[str] = set()
    text = f"\n{modules[umbrella].unit.comment}\n"
    for name, wanted in exported.items():
        if name == "ashlar_c" and all("=>" in item for item in wanted):
            wanted = set(map(name_of, wanted))
            entries = list(modules[umbrella].entries(wanted))
        elif name == "ashlar_c":
            entries = [Entry(item, comment=f"As :c:enumerator:`{item.upper()}` in C.") for item in sorted(wanted)]
            text += heading("Constants from C")
        else:
            entries = list(modules[name].entries(wanted))
            text += introduction(name, modules[name])
        if missing := wanted - {found for entry in entries for found in entry.name.split()}:
            raise Refusal(f"the definition of {', '.join(sorted(missing))} was not found in module {name}")
        text += "".join(map(render, entries))
        for entry in entries:
            listed.update(entry.name.split(), (member.name for member in entry.members))

    if unlisted := interfaces_in(text) - listed - listed_elsewhere:
        raise Refusal(f"a program must write a {', '.join(sorted(unlisted))}; make {umbrella} give its interface")
    return text
