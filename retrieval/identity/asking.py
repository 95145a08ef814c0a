"""Asking the engine for an entity's forms, and for a proposed one only where it can count."""

from collections.abc import Iterable, Set

from ...indexer.engine.client import Json
from ...indexer.formats.times import HOUR
from ..candidates import Narrowed, matching_queries
from ..mentions.target import CONTESTED, DEFINED, Target, is_proposed


def form_queries(
    wanted: Iterable[Target], learning: Set[Target] = frozenset(), since: int = 0, in_use: bool = True
) -> list[Json]:
    """Queries for all that may name a `wanted` target. Without `in_use`, its names in use are left out.

    For a target that is `learning`, they also find what its samples lack in the year of `since`, from then on.
    """
    names = {each.name for target in learning for place, each in enumerate(target.forms) if target.takes(place, since)}
    narrowed = []
    for target in wanted:
        for form in target.forms:
            last = target.last_finding(form.name)
            if not is_proposed(form) or form.origin == DEFINED or form.name in target.taught:
                names.update([form.name] if in_use else [])
            elif last and last.kind == CONTESTED:
                narrowed.append(Narrowed(form.name, sorted(target.rest_of_name(form)), last.hour * HOUR))
            elif form.name in target.seen or target in learning:
                names.add(form.name)
    return matching_queries(names, [each for each in narrowed if each.name not in names])
