"""Judging answers: `stream` classifies documents, `triples` ranks facts, and `dossier` shows both for an entity."""

from typing import TYPE_CHECKING

from ..indexer._util import on_demand

if TYPE_CHECKING:
    from .delivery import mark_delivered
    from .digests import make_digest
    from .dossiers import dossier
    from .pruning import prune_stream
    from .tracking import add_entities
    from .updates.claims import decide_claim, find_updates
    from .updates.refresh import refresh_entities
    from .updates.suggestions import judge_suggestion, suggest_facts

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
        "delivery": "mark_delivered",
        "digests": "make_digest",
        "dossiers": "dossier",
        "pruning": "prune_stream",
        "tracking": "add_entities",
        "updates.claims": "decide_claim find_updates",
        "updates.refresh": "refresh_entities",
        "updates.suggestions": "judge_suggestion suggest_facts",
    },
)
