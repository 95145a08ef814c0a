"""Which documents in a stream are worth citing for an entity."""

from typing import TYPE_CHECKING

from ...indexer._util import on_demand

if TYPE_CHECKING:
    from ..feedback.aside import set_aside
    from ..feedback.corrections import judge_hit, mark_read, undo_judgment
    from ..feedback.explain import Explanation, explain_pair
    from .catch_up import update_hits
    from .following import poll_sources
    from .hits import Hit, read_hits
    from .measures import evaluate
    from .run import run_stream
    from .train import reset_model, train_stream
    from .watch import watch_stream

__all__ = [
    "Explanation", "Hit", "evaluate", "explain_pair", "judge_hit", "mark_read", "poll_sources", "read_hits",
    "reset_model", "run_stream", "set_aside", "train_stream", "undo_judgment", "update_hits", "watch_stream",
]  # fmt: skip
__getattr__ = on_demand(__name__, {
    ".feedback.aside": "set_aside", ".feedback.corrections": "judge_hit mark_read undo_judgment",
    ".feedback.explain": "Explanation explain_pair", "catch_up": "update_hits", "hits": "Hit read_hits",
    "measures": "evaluate", "following": "poll_sources", "run": "run_stream", "train": "reset_model train_stream",
    "watch": "watch_stream",
})  # fmt: skip
