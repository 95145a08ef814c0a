"""Which documents in a stream are worth citing for an entity."""

from typing import TYPE_CHECKING

from ...indexer.lazy import on_demand

if TYPE_CHECKING:
    from .hits import Hit, judge_hit, read_hits
    from .measures import evaluate
    from .running import run_stream
    from .training import train_stream
    from .watching import watch_stream

__all__ = ["Hit", "evaluate", "judge_hit", "read_hits", "run_stream", "train_stream", "watch_stream"]
__getattr__ = on_demand(__name__, ["measures", "hits", "running", "training", "watching"])
