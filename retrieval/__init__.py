"""Asking questions: names and variants, phrase search, timelines, a person's text, nearest vectors."""

from typing import TYPE_CHECKING

from ..indexer.lazy import on_demand

if TYPE_CHECKING:
    from .candidates import find_candidates
    from .entities import edit_entity, remove_entities, tracked_entities
    from .matcher import find_mentions
    from .searching import search
    from .tracking import add_entities

__all__ = [
    "add_entities",
    "edit_entity",
    "find_candidates",
    "find_mentions",
    "remove_entities",
    "search",
    "tracked_entities",
]
__getattr__ = on_demand(__name__, ["matcher", "entities", "candidates", "searching", "tracking"])
