"""From Wikidata: the items of offices, teams and awards, and whether a person has them."""

from collections.abc import Sequence
from pathlib import Path

from .wikidata import MOST_FOUND, _api, _classes

POSITION, TEAM, AWARD = "P39", "P54", "P166"
_CLASSES = {
    POSITION: {"Q4164871", "Q294414"},  # position, public office
    TEAM: {"Q476028", "Q847017", "Q12973014", "Q13393265"},  # football club, sports club, sports and basketball team
    AWARD: {"Q618779", "Q378427", "Q11448906", "Q4220917"},  # award; literary, science and film award
}
# Jurisdiction, country, organization directed. Without one, "prime minister" is a kind of office, and not an office.
_OF_SOMETHING = {"P1001", "P17", "P2389"}


def named_items(home: Path, name: str, properties: Sequence[str]) -> list[tuple[str, str]]:
    """Each item of exactly this name that can be a value of one of the properties, after that property."""
    api, asked = _api(home), {"search": name, "language": "en", "strictlanguage": 1, "limit": MOST_FOUND}
    found = api.get(action="wbsearchentities", type="item", **asked)["search"]
    ids = dict.fromkeys(each["id"] for each in found if each["match"]["text"].casefold() == name.casefold())
    items = api.get(ids="|".join(ids), props="claims")["entities"] if ids else {}
    return [
        (property, id)
        for id, item in items.items()
        for property in properties
        if _classes(item) & _CLASSES[property] and (property != POSITION or _OF_SOMETHING & item["claims"].keys())
    ]


def has_statement(home: Path, item: str, property: str, value: str = "", qualifier: str = "") -> bool:
    """Whether the item has the property at all or, if they are given, with that value and such a qualifier."""
    statements = (_api(home).get(ids=item, props="claims")["entities"][item].get("claims") or {}).get(property, [])
    if not value:
        return bool(statements)
    own = (each for each in statements if each["mainsnak"].get("datavalue", {}).get("value", {}).get("id") == value)
    return any(qualifier in each.get("qualifiers", {}) for each in own)
