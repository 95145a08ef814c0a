"""Asking questions: names and variants, phrase search, timelines, a person's text, nearest vectors."""

from typing import TYPE_CHECKING

from ..indexer._util import on_demand

if TYPE_CHECKING:
    from .candidates import find_candidates as find_candidates
    from .entities.add import add_entities as add_entities
    from .entities.edits import edit_entity as edit_entity
    from .entities.store import remove_entities as remove_entities
    from .entities.store import tracked_entities as tracked_entities
    from .identity.suggestions import review_names as review_names
    from .mentions.matcher import find_mentions as find_mentions
    from .searching import search as search

__getattr__ = on_demand(__name__)
