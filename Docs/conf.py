"""Sphinx's settings. It reads not this folder but the copy that Site/prepare.py completes: see Tools/docs."""

import re
from pathlib import Path
from typing import Any

project = "Ashlar"
release = re.findall(r"project\(ashlar VERSION (\S+)", (Path(__file__).parents[1] / "CMakeLists.txt").read_text())[0]

extensions = ["myst_parser", "breathe"]
myst_heading_anchors = 6  # GitHub's, so that a link to a heading is checked and works in both places
default_role = "literal"  # as in Markdown, which the comments of C and Fortran follow
smartquotes = False  # they would turn --help into a dash
highlight_language = "text"
suppress_warnings = ["misc.highlighting_failure"]  # examples are fragments

breathe_default_project = "cxx"
breathe_default_members = ("members", "undoc-members", "protected-members", "private-members")
breathe_domain_by_extension = {"h": "c"}
breathe_show_include = False
breathe_show_enumvalue_initializer = True
cpp_index_common_prefix = ["ashlar::"]
toc_object_entries = False

html_theme = "furo"
html_title = f"{project} {release}"
html_static_path = ["Site/site.css"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False


def setup(app: Any) -> None:
    app.config.breathe_projects = {name: str(Path(app.srcdir).parent / name / "xml") for name in ("cxx", "c")}
    app.add_object_type("fortran", "fortran", "%s (Fortran)", objname="Fortran")
