"""Judging answers: `stream` classifies documents, `triples` ranks facts, and `dossier` shows both for an entity."""

from typing import TYPE_CHECKING

from ..indexer._util import on_demand

if TYPE_CHECKING:
    from .delivery.sending import mark_delivered as mark_delivered
    from .reading.comparisons import compare as compare
    from .reading.digests import make_digest as make_digest
    from .reading.dossiers import dossier as dossier
    from .reading.timelines import timeline as timeline
    from .stream.pruning import prune_stream as prune_stream
    from .tracking import add_entities as add_entities
    from .tracking import refresh_entities as refresh_entities
    from .triples.suggestions.suggest import judge_suggestion as judge_suggestion
    from .triples.suggestions.suggest import suggest_facts as suggest_facts
    from .updates.claims import accepted as accepted
    from .updates.claims import changes_in as changes_in
    from .updates.claims import decide_claim as decide_claim
    from .updates.claims import find_updates as find_updates

__getattr__ = on_demand(__name__)
