"""The reference for C++ and C: Doxygen parses the headers, and the pages ask Breathe for each entity in turn.

The order is that of the source, because a comment often builds on the one before it.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from common import DOCS, ROOT, Reference, Refusal, heading

SOURCES = ROOT / "Src"
C_HEADER = SOURCES / "C/include/ashlar.h"
CLASS_KINDS = ("class", "struct")


@dataclass
class Entity:
    """Something declared outside any class."""

    name: str
    node: Element

    @property
    def kind(self) -> str:
        return self.node.attrib["kind"]


def public_headers() -> set[Path]:
    """All that ashlar.hpp brings in, but for the internal ones, which are in the layers' subfolders."""
    found: set[Path] = set()
    pending = ["ashlar/ashlar.hpp"]
    while pending:
        name = pending.pop()
        header = SOURCES / name if (SOURCES / name).exists() else SOURCES / f"{name}.in"
        if header not in found:
            found.add(header)
            pending += re.findall(r'^#include "(ashlar/.+)"', header.read_text(encoding="utf-8"), re.MULTILINE)
    return {header for header in found if len(header.relative_to(SOURCES).parts) <= 3}


def text_of(node: Element | None) -> str:
    return "" if node is None else "".join(node.itertext()).strip()


def place_of(node: Element) -> tuple[Path, int]:
    location = node.findall("location")[0].attrib
    return ROOT / location["file"], int(location.get("line", 0))


def has_comment(node: Element) -> bool:
    return bool(text_of(node.find("briefdescription")) or text_of(node.find("detaileddescription")))


def is_shown(member: Element) -> bool:
    """A private member is shown only if it is a virtual function with a comment, for a program to override."""
    if member.get("kind") == "friend":
        return text_of(member.find("name")).startswith("operator")
    if text_of(member.find("name")).startswith("~"):
        return has_comment(member)
    return member.get("prot") != "private" or (member.get("virt", "non-virtual") != "non-virtual"
                                               and has_comment(member))


def tidy_class(compound: Element) -> None:
    """Leaves one section, of the members that are shown. Breathe would sort them by kind."""
    members = sorted(filter(is_shown, compound.iter("memberdef")), key=place_of)
    for unwanted in ("sectiondef", "innerclass[@prot='private']", "derivedcompoundref", "listofallmembers"):
        for child in compound.findall(unwanted):
            compound.remove(child)
    section = ElementTree.SubElement(compound, "sectiondef", kind="user-defined")
    ElementTree.SubElement(section, "header").text = "Members"
    section.extend(members)


def tidy_member(member: Element) -> None:
    """Drops what tells a program nothing: `inline`, an empty initialiser, and one that CMake is to fill in."""
    member.set("inline", "no")
    for initialiser in member.findall("initializer"):
        if text_of(initialiser) == "{}" or place_of(member)[0].suffix == ".in":
            member.remove(initialiser)


def shorten_index(file: Path) -> None:
    """Breathe reads through all of it for each entity, and is never asked for a member of a class."""
    index = ElementTree.parse(file)
    for compound in index.findall("compound"):
        if compound.get("kind") in CLASS_KINDS:
            for member in compound.findall("member"):
                compound.remove(member)
    index.write(file, encoding="utf-8")


def parse(headers: set[Path], output: Path) -> dict[str, Element]:
    """Doxygen's compounds by identifier. Their files are changed to suit Breathe."""
    inputs = " ".join(str(header.relative_to(ROOT)) for header in sorted(headers))
    settings = f'{(DOCS / "Doxyfile").read_text(encoding="utf-8")}INPUT = {inputs}\nOUTPUT_DIRECTORY = "{output}"\n'
    if subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=ROOT, check=False).returncode != 0:
        raise Refusal("Doxygen could not read the headers cleanly; see above")

    shorten_index(output / "xml/index.xml")
    compounds = {}
    for file in (output / "xml").glob("*.xml"):
        tree = ElementTree.parse(file)
        for compound in tree.findall("compounddef"):
            if compound.get("kind") in CLASS_KINDS:
                tidy_class(compound)
            for member in compound.iter("memberdef"):
                tidy_member(member)
            for example in compound.iter("verbatim"):
                lines = (example.text or "").splitlines()
                example.text = "embed:rst\n.. code-block:: cpp\n\n" + "".join(f"   {line}\n" for line in lines)
            tree.write(file, encoding="utf-8")
            compounds[compound.attrib["id"]] = compound
    return compounds


def entities_of(compounds: dict[str, Element]) -> list[Entity]:
    nested = {inner.attrib["refid"] for compound in compounds.values() if compound.get("kind") in CLASS_KINDS
              for inner in compound.findall("innerclass")}
    found = []
    for identifier, compound in compounds.items():
        kind, name = compound.get("kind"), text_of(compound.find("compoundname"))
        if kind in ("namespace", "file"):
            scope = f"{name}::" if kind == "namespace" else ""
            found += [Entity(scope + text_of(member.find("name")), member) for member in compound.iter("memberdef")]
        elif kind in (*CLASS_KINDS, "concept") and identifier not in nested and compound.get("prot") != "private":
            found.append(Entity(name, compound))
    return sorted(found, key=lambda entity: place_of(entity.node))


def directive(entity: Entity, project: str, is_overloaded: bool = False) -> str:
    arguments = text_of(entity.node.find("argsstring")) if is_overloaded else ""
    return f".. doxygen{entity.kind}:: {entity.name}{arguments}\n   :project: {project}\n\n"


def require_comments(compounds: dict[str, Element], entities: list[Entity]) -> None:
    inner = [Entity(text_of(node), compounds[node.attrib["refid"]])
             for entity in entities for node in entity.node.findall("innerclass")]
    bare = ["{}:{}: {}".format(*place_of(entity.node), entity.name)
            for entity in entities + inner if not has_comment(entity.node)]
    if bare:
        raise Refusal("these are public and have no /// comment; write one, or move them into ashlar::detail:\n"
                      + "\n".join(bare))


def cxx_reference(output: Path) -> Reference:
    """A page for each layer, with a section for each header."""
    compounds = parse(public_headers(), output)
    entities = entities_of(compounds)
    require_comments(compounds, entities)

    reference: Reference = {}
    all_names = [entity.name for entity in entities]
    for header in sorted({place_of(entity.node)[0] for entity in entities}):
        include = header.relative_to(SOURCES)
        text = heading(header.name.removesuffix(".in"))
        text += f".. doxygenfile:: {include}\n   :sections: briefdescription detaileddescription\n\n"
        for entity in entities:
            if place_of(entity.node)[0] == header:
                text += directive(entity, "cxx", all_names.count(entity.name) > 1)
        layer = include.parts[1]
        reference[layer] = reference.get(layer, "") + text
    return reference


def c_reference(output: Path) -> Reference:
    """One page, with the header's opening comment and its own `// ---- Title. Remark` sections."""
    compounds = parse({C_HEADER}, output)
    source = C_HEADER.read_text(encoding="utf-8")
    opening = re.sub(r"(?m)^/+ ?(@file)?", "", source.split("\n\n")[0])

    parts = [(0, f"\n{opening}\n")]
    for number, line in enumerate(source.splitlines(), start=1):
        if line.startswith("// ---- "):
            title, _, remark = line.removeprefix("// ---- ").partition(". ")
            parts.append((number, f"{heading(title)}{remark}\n\n"))
    for entity in entities_of(compounds):
        repeats_struct = entity.kind == "typedef" and text_of(entity.node.find("type")) == f"struct {entity.name}"
        if not repeats_struct and entity.name != "ASHLAR_H":
            parts.append((place_of(entity.node)[1], directive(entity, "c")))
    return {"c": "".join(text for _, text in sorted(parts))}
