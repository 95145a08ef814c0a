"""Judging answers: `stream` classifies documents, `triples` ranks facts, and `dossier` shows both for an entity."""

from typing import TYPE_CHECKING

from ..indexer._util import on_demand

if TYPE_CHECKING:
    from .delivery.sending import mark_delivered
    from .reading.digests import make_digest
    from .reading.dossiers import dossier
    from .stream.pruning import prune_stream
    from .tracking import add_entities
    from .triples.suggestions.suggest import judge_suggestion, suggest_facts
    from .updates.claims import decide_claim, find_updates
    from .updates.refresh import refresh_entities

__all__ = [
    "add_entities",
    "decide_claim",
    "dossier",
    "find_updates",
    "judge_suggestion",
    "make_digest",
    "mark_delivered",
    "prune_stream",
    "refresh_entities",
    "suggest_facts",
]
__getattr__ = on_demand(
    __name__,
    {
        "delivery.sending": "mark_delivered",
        "reading.digests": "make_digest",
        "reading.dossiers": "dossier",
        "stream.pruning": "prune_stream",
        "tracking": "add_entities",
        "updates.claims": "decide_claim find_updates",
        "updates.refresh": "refresh_entities",
        "triples.suggestions.suggest": "judge_suggestion suggest_facts",
    },
)
