"""Triple scoring: how much each of a person's facts matters, from 0 to 7."""

from .embedding import embed
from .enrichment import enrich
from .filling import embed_entities, fill_vectors
from .measures import Measures, evaluate
from .ranking import RankedFact, rank_facts, top_persons
from .scoring import score_facts, score_files
from .space import current_training
from .training import train

__all__ = [
    "Measures",
    "RankedFact",
    "current_training",
    "embed",
    "embed_entities",
    "enrich",
    "evaluate",
    "fill_vectors",
    "rank_facts",
    "score_facts",
    "score_files",
    "top_persons",
    "train",
]
