"""From Wikidata: an entity's kind and names, a person's occupations and citizenships, and the ids of both."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .records import ORGANISATION, OTHER, PERSON, PLACE, Item
from .text.titles import page_title
from .wikipedia.api import Api, Json, WikimediaError, batches, check_language

RELATIONS = {"profession": "P106", "nationality": "P27"}
INSTANCE_OF, SUBCLASS_OF, HUMAN = "P31", "P279", "Q5"
OTHER_FORMS = ("P1549", "P2521", "P3321")  # demonym, female form, male form
ALL_LANGUAGES = "mul"  # names that many languages share; aliases never fall back to it by themselves
SHORTEST_ALIAS = 4  # shorter ones are codes, such as "us" and "CAN", which are also common words
SHORT_NAME, DEMONYM = "P1813", "P1549"
MOST_FOUND = 50  # by one search

# What an item must be an instance of, to be a value. England is a country, but nobody is its citizen.
_VALUE_CLASSES = {
    "profession": {"Q28640", "Q12737077"},  # profession, occupation
    "nationality": {"Q3624078", "Q3024240"},  # sovereign state, historical country
}
# Denmark and the Netherlands are no sovereign states on Wikidata. Their citizens are those of the two kingdoms.
_KINGDOMS = {"Q35": "Q756617", "Q55": "Q29999"}

# A site's id keeps the code under which its Wikipedia began.
_FIRST_CODES = {
    "be-tarask": "be-x-old",
    "gsw": "als",
    "lzh": "zh-classical",
    "nan": "zh-min-nan",
    "nb": "no",
    "rup": "roa-rup",
    "sgs": "bat-smg",
    "vro": "fiu-vro",
    "yue": "zh-yue",
}

# Wikidata has thousands of classes, and climbing them costs a request a step. So the commonest are listed, and the
# rest are told by properties that only one kind has. The first line that fits decides.
_CLASSES = (
    (PERSON, HUMAN),
    # country, sovereign state, US state, city, settlement, continent
    (PLACE, "Q6256 Q3624078 Q35657 Q515 Q486972 Q5107"),
    # organization, business, company, public one, enterprise
    (ORGANISATION, "Q43229 Q4830453 Q783794 Q891723 Q6881511"),
    # international, intergovernmental, agency, party, nonprofit
    (ORGANISATION, "Q484652 Q245065 Q327333 Q7278 Q163740"),
    (ORGANISATION, "Q476028 Q847017 Q215380 Q3918 Q11032"),  # football club, sports club, band, university, newspaper
    (OTHER, "Q11424 Q5398426 Q7725634 Q482994 Q7889 Q95074"),  # film, series, literary work, album, game, character
)
_PROPERTIES = (
    (PLACE, "P1082 P36 P47"),  # population, capital, shares border with
    (ORGANISATION, "P1454 P169 P414 P1128 P115"),  # legal form, chief executive, stock exchange, employees, home venue
    (OTHER, "P577 P50 P57 P175 P178 P176"),  # publication date, author, director, performer, developer, manufacturer
    (OTHER, "P225 P1080 P585 P710"),  # taxon name, fictional universe, point in time, participant
    (ORGANISATION, "P159 P452 P488 P749 P1342"),  # headquarters, industry, chairperson, parent organization, seats
    (PLACE, "P625"),  # coordinates
)

log = logging.getLogger("byname")


def _api(home: Path) -> Api:
    # No `maxlag`: on Wikidata it includes the query service's lag, which can last hours and concerns only editors.
    return Api(home, "Wikidata", "https://www.wikidata.org/w/api.php", action="wbgetentities")


def _items(api: Api, ids: str, language: str) -> Json:
    languages = f"{language}|{ALL_LANGUAGES}"
    return api.get(ids=ids, props="labels|aliases|claims", languages=languages, languagefallback=1)["entities"]


def _item(api: Api, id: str, language: str) -> Json:
    try:
        return next(iter(_items(api, id, language).values())) if id else {}
    except WikimediaError as error:
        if error.code != "no-such-entity":
            raise
        return {}


def read_item(home: Path, id: str, language: str = "en") -> Item:
    """An item's kind and names. It takes one request, whose answer `person_facts` finds in the cache."""
    language = check_language(language)
    item, languages = _item(_api(home), id, language), (language, ALL_LANGUAGES)
    stated = {property for property in item.get("claims") or {} if any(True for _ in _values(item, property))}
    tests = ((_CLASSES, _classes(item)), (_PROPERTIES, stated))
    kind = next((kind for table, has in tests for kind, ids in table if has.intersection(ids.split())), "")
    labels = [label["value"] for each in languages if (label := (item.get("labels") or {}).get(each))]
    names = dict.fromkeys([*labels, *_aliases(item, languages)])
    demonyms = _texts(item, DEMONYM, languages)
    return Item(kind, tuple(_texts(item, SHORT_NAME, languages)), tuple(names), ", ".join(demonyms))


def person_facts(home: Path, item: str, language: str = "en") -> dict[str, dict[str, list[str]]] | None:
    """For each relation, the person's values, each with its other names. None if the item is not a human."""
    language, api = check_language(language), _api(home)
    person = _item(api, item, language)
    if HUMAN not in _classes(person):
        return None
    ids = {relation: [value["id"] for value in _values(person, property)] for relation, property in RELATIONS.items()}
    items: Json = {}
    for batch in batches(sorted({id for some in ids.values() for id in some})):
        items |= _items(api, batch, language)
    facts: dict[str, dict[str, list[str]]] = {relation: {} for relation in RELATIONS}
    for relation, values in ids.items():
        for id in values:
            if label := (items.get(id, {}).get("labels") or {}).get(language):
                # With a capital, as the values of a `.kb` file have.
                facts[relation][page_title(label["value"])] = _other_names(items[id], label["value"], language)
            else:
                log.warning("Left out the %s %s of %s: Wikidata has no name for it.", relation, id, item)
    return facts


class PersonItem(NamedTuple):
    id: str
    stated: set[tuple[str, str]]  # its relations and their values' ids, at any rank


def person_items(home: Path, titles: Iterable[str], language: str = "en") -> dict[str, PersonItem]:
    """The items of those titles that are articles about one human. A redirect is not followed: it may lead anywhere."""
    language, api, found = check_language(language), _api(home), {}
    site = f"{_FIRST_CODES.get(language, language).replace('-', '_')}wiki"
    for batch in batches(sorted({title for title in titles if "|" not in title})):
        for item in api.get(sites=site, titles=batch, props="claims|sitelinks", sitefilter=site)["entities"].values():
            if HUMAN in _classes(item) and site in item["sitelinks"]:
                stated = {
                    (relation, _state(statement["mainsnak"]["datavalue"]["value"]["id"]))
                    for relation, property in RELATIONS.items()
                    for statement in item["claims"].get(property, [])
                    if statement["mainsnak"]["snaktype"] == "value"
                }
                found[item["sitelinks"][site]["title"]] = PersonItem(item["id"], stated)
    return found


def value_items(home: Path, relation: str, value: str, language: str = "en") -> list[str]:
    """The professions or states that have the value as their label or, failing any, as an alias."""
    language, api = check_language(language), _api(home)
    asked = {"search": value, "language": language, "strictlanguage": 1, "type": "item", "limit": MOST_FOUND}
    found = api.get(action="wbsearchentities", **asked)["search"]
    matches = {each["id"]: each["match"] for each in found if each["match"]["text"].casefold() == value.casefold()}
    items = api.get(ids="|".join(matches), props="claims")["entities"] if matches else {}
    classes, wanted = {id: _classes(items.get(id, {})) for id in matches}, _VALUE_CLASSES[relation]
    if relation == "profession":  # a composer is a "musical profession", one step further down
        others = sorted({each for some in classes.values() if wanted.isdisjoint(some) for each in some})
        read = (pair for batch in batches(others) for pair in api.get(ids=batch, props="claims")["entities"].items())
        wanted = wanted | {id for id, item in read if any(each["id"] in wanted for each in _values(item, SUBCLASS_OF))}
    fitting = [id for id in matches if classes[id] & wanted or (relation == "nationality" and id in _KINGDOMS)]
    return list(dict.fromkeys(map(_state, [id for id in fitting if matches[id]["type"] == "label"] or fitting)))


def _state(id: str) -> str:
    return _KINGDOMS.get(id, id)


def _classes(item: Json) -> set[str]:
    return {value["id"] for value in _values(item, INSTANCE_OF)}


def _values(item: Json, property: str) -> Iterator[Any]:
    """The values of the statements that are not deprecated. "Unknown" and "none" are not values."""
    for statement in (item.get("claims") or {}).get(property, []):
        if statement["rank"] != "deprecated" and statement["mainsnak"]["snaktype"] == "value":
            yield statement["mainsnak"]["datavalue"]["value"]


def _texts(item: Json, property: str, languages: tuple[str, ...]) -> list[str]:
    return [value["text"] for value in _values(item, property) if value["language"] in languages]


def _aliases(item: Json, languages: tuple[str, ...]) -> list[str]:
    return [alias["value"] for each in languages for alias in (item.get("aliases") or {}).get(each, [])]


def _other_names(item: Json, label: str, language: str) -> list[str]:
    languages = (language, ALL_LANGUAGES)
    names = [form for property in OTHER_FORMS for form in _texts(item, property, languages)]
    aliases = _aliases(item, languages)
    names += [alias for alias in aliases if len(alias) >= SHORTEST_ALIAS or (alias.isalpha() and not alias.isascii())]
    return [name for name in dict.fromkeys(names) if name.casefold() != label.casefold()]
