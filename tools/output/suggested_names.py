"""The words for a suggested name, which the terminal, the digest and the inbox share."""

import shlex
from textwrap import shorten
from typing import TYPE_CHECKING

from ...indexer.records import Entity, Variant
from ...retrieval.entities.preview import evidence

if TYPE_CHECKING:
    from ...retrieval.identity.suggestions import NameReview, Suggestion

NO_HITS = "No article is known to name it. These came closest:"
REFUSE = "To refuse a name, give --block in place of --alias."


def proof(entity: Entity, variant: Variant, review: "NameReview") -> str:
    """How much a name proves, or what it was learned from."""
    alone = review.learned.get(variant)
    return evidence(entity, variant) + (f" (alone in {alone:,})" if alone else "")


def _said(suggestion: "Suggestion") -> str:
    articles = "1 article says" if suggestion.documents == 1 else f"{suggestion.documents:,} articles say"
    return f"{'At least ' if suggestion.at_least else ''}{articles} {suggestion.name}"


def question(suggestion: "Suggestion") -> str:
    return f"{_said(suggestion)}; is that {suggestion.entity}?"


def near_miss(suggestion: "Suggestion") -> str:
    return f"{_said(suggestion)} ({suggestion.reason})."


def example(suggestion: "Suggestion") -> str:
    return f"“{shorten(suggestion.example, 110, placeholder='…')}”" if suggestion.example else ""


def accepting(suggestion: "Suggestion", byname: str = "byname") -> str:
    """The command that makes it an alias."""
    return f"{byname} entities edit {shlex.quote(suggestion.entity)} --alias {shlex.quote(suggestion.name)}"
