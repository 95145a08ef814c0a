"""What a page's infobox says that its subject is."""

from ...indexer.records import ORGANISATION, OTHER, PERSON, PLACE
from ...indexer.wikipedia.wikitext import WikiArticle
from ..mentions.vocabulary import CLASS_KIND, NOUN_CLASS

_FICTIONAL = {"character", "deity", "animal", "racehorse", "horse"}  # these have birth dates too
_PERSONAL = {"person", "biography", "officeholder", "royalty", "saint", "sportsperson"}
_BIRTH = {"birth_date", "birth_place", "birthdate", "birthplace", "date_of_birth", "birth_name"}
_MEMBERS = ("current_members", "past_members")
_FIELDS = {
    PLACE: {"population_total", "population", "area_km2", "area_total_km2", "elevation_m", "subdivision_type"},
    ORGANISATION: {"headquarters", "hq_location", "key_people", "industry", "chairman", "membership", "founded"},
    OTHER: {"isbn", "released", "release_date", "starring", "developer", "manufacturer", "combatant1"},
}


def infobox_kind(article: WikiArticle) -> tuple[str, str]:
    """The kind and the class, each empty if the infobox does not tell."""
    words, fields = article.infobox_name.split(), article.infobox
    if _FICTIONAL.intersection(words):
        return OTHER, ""
    if "group" in fields.get("background", "") or ("artist" in words and any(map(fields.get, _MEMBERS))):
        return ORGANISATION, "band"
    if _PERSONAL.intersection(words) or not _BIRTH.isdisjoint(fields):
        return PERSON, "person"
    head = article.infobox_name.partition(" of ")[0].rpartition(" ")[2]
    # A "conference" or a "party" may be an event or a body, so the fields are asked before such a name.
    named = NOUN_CLASS.get(head, "")
    if named and named not in ("event", "person"):
        return CLASS_KIND[named], named
    return next((kind for kind, telling in _FIELDS.items() if not telling.isdisjoint(fields)), ""), ""
