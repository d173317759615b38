"""What the parts of the site's preparation share."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "Docs"

# The interface in one language: what to append to each page of Docs/reference.
Reference = dict[str, str]


class Refusal(Exception):
    """Something in the repository that must be put right."""


def heading(title: str) -> str:
    return f"\n{title}\n{'-' * len(title)}\n\n"
