"""Which documents in a stream are worth citing for an entity."""

from typing import TYPE_CHECKING

from ...indexer._util import on_demand

if TYPE_CHECKING:
    from ..feedback.aside import set_aside as set_aside
    from ..feedback.corrections import judge_hit as judge_hit
    from ..feedback.corrections import judge_story as judge_story
    from ..feedback.corrections import mark_read as mark_read
    from ..feedback.corrections import undo_judgment as undo_judgment
    from ..feedback.corrections import undo_story as undo_story
    from ..feedback.explain import Explanation as Explanation
    from ..feedback.explain import explain_pair as explain_pair
    from .catch_up import update_hits as update_hits
    from .following import poll_sources as poll_sources
    from .hits import Hit as Hit
    from .hits import read_hits as read_hits
    from .measures import evaluate as evaluate
    from .run import run_stream as run_stream
    from .train import reset_model as reset_model
    from .train import train_stream as train_stream
    from .watch import watch_stream as watch_stream

__getattr__ = on_demand(__name__)
