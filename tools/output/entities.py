"""Tracked entities for the terminal and as JSON."""

from textwrap import shorten
from typing import Any

from ...indexer.records import Entity
from ...retrieval.entities.preview import IN_CONTEXT, LEARNED, Matches, evidence, used_names
from ...retrieval.entities.variants import active_variants
from ...retrieval.identity.suggestions import NameReview, Suggestion, best_suggestions
from . import suggested_names as words
from .terminal import print_json, print_table, say

EXAMPLE_CHARS = 70
LISTED = 6  # names or rivals, where there is no room for all


def print_entities(
    entities: list[Entity],
    as_json: bool,
    reviews: dict[str, NameReview],
    matches: dict[str, Matches] | None = None,
    whole: bool = False,
) -> None:
    """A line for each entity or, with `matches`, for each name. `whole` gives every rival."""
    reviewed = [(entity, reviews.get(entity.title, NameReview({}, [], []))) for entity in entities]
    if as_json:
        print_json([_as_json(entity, review, matches or {}) for entity, review in reviewed])
    elif matches is not None:
        for entity, review in reviewed:
            _print_names(entity, review, matches, whole)
            print_suggestions(review.suggested, review.closest)
    elif entities:
        headings = ("Entity", "Kind", "From", "Variants (? is judged in context, + is learned)")
        print_table(headings, (_row(entity, review) for entity, review in reviewed))
        print_suggestions(best_suggestions(reviews), [])


def print_suggestions(suggested: list[Suggestion], closest: list[Suggestion]) -> None:
    for each in suggested:
        say(f"  {words.question(each)} {words.example(each)}".rstrip())
        say(f"    {words.accepting(each)}", dim=True)
    if suggested:
        say(f"  {words.REFUSE}", dim=True)
    if closest:
        say(f"  {words.NO_HITS}")
    for each in closest:
        say(f"    {words.near_miss(each)} {words.example(each)}".rstrip())


def _as_json(entity: Entity, review: NameReview, matches: dict[str, Matches]) -> dict[str, Any]:
    variants = [
        each._asdict()
        | {"evidence": evidence(entity, each)}
        | (found._asdict() if (found := matches.get(each.name)) else {})
        | ({"alone": review.learned[each]} if each in review.learned else {})
        for each in (*active_variants(entity), *review.learned)
    ]
    return {
        "title": entity.title, "target_id": entity.target_id, "basis": entity.basis, "kind": entity.kind,
        "about": entity.about, "blocked": entity.blocked, "not_in": entity.excluded,
        "rivals": [rival._asdict() for rival in entity.rivals], "variants": variants,
        "suggested": [each._asdict() for each in review.suggested],
        "closest": [each._asdict() for each in review.closest],
    }  # fmt: skip


def _some(names: list[str], separator: str) -> str:
    return separator.join(names[:LISTED]) + f" +{len(names) - LISTED}" * (len(names) > LISTED)


def _row(entity: Entity, review: NameReview) -> tuple[str, ...]:
    signs = {IN_CONTEXT: "?", LEARNED: "+"}
    names = [each.name + signs.get(evidence(entity, each), "") for each in used_names(entity, review.learned)]
    return entity.title, entity.kind, entity.basis, _some(names, ", ")


def _print_names(entity: Entity, review: NameReview, matches: dict[str, Matches], whole: bool) -> None:
    say(f"{entity.title}: {entity.kind}, from its {entity.basis}", bold=True)
    names = used_names(entity, review.learned)
    rows = [
        (
            f"  {each.name}",
            words.proof(entity, each, review),
            f"{found.documents:,}",
            _excerpt(found.example, each.name),
        )
        for each in names
        if (found := matches.get(each.name))
    ]
    print_table(("  Name", "Evidence", "Documents", "Example"), rows)
    if len(rows) < len(names):
        say(f"  {len(names) - len(rows):,} more names: see `byname entities {'list --json' if whole else 'show'}`.")
    for label, phrases in (("Blocked", entity.blocked), ("Not in", entity.excluded)):
        if phrases:
            say(f"  {label}: {'; '.join(phrases)}")
    if entity.rivals and whole:
        rivals = ((f"  {title}", shorten(text, 90, placeholder="…")) for title, text in entity.rivals)
        print_table(("  Rival", "Description"), rivals)
    elif entity.rivals:
        say(f"  Rivals: {_some([rival.title for rival in entity.rivals], '; ')}")


def _excerpt(text: str, name: str) -> str:
    """As much as fits, with the name in it."""
    place = text.lower().find(name.lower())
    if place + len(name) > EXAMPLE_CHARS - 10 and len(text) > EXAMPLE_CHARS:
        text = "…" + text[text.rfind(" ", 0, max(place - 15, 0)) + 1 :]
    return text if len(text) <= EXAMPLE_CHARS else text[: EXAMPLE_CHARS - 1] + "…"
