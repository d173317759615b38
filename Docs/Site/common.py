"""What the parts of the site's preparation share."""

from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "Docs"


class Refusal(Exception):
    """Something in the repository that must be put right."""


@dataclass
class Reference:
    """The interface in one language."""

    pages: dict[str, str] = field(default_factory=dict)  # what to append to each page of Docs/reference
    names: set[str] = field(default_factory=set)


def heading(title: str) -> str:
    return f"\n{title}\n{'-' * len(title)}\n\n"
