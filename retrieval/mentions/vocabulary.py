"""English words that tell names from ordinary words, and one kind of entity from another."""

from functools import cache
from importlib.resources import files

from ...indexer.records import ORGANISATION, OTHER, PERSON, PLACE

PARTICLES = frozenset("of the and for on in de del della di da du des van von der den la le el al bin ibn y &".split())
LOCATIVES = frozenset("in near across throughout outside".split())
HONORIFICS = frozenset(
    """mr mrs ms miss mx dr prof sir dame lord lady baron baroness sen rep gov gen col lt capt sgt rev pres
    sheikh pm mp ceo""".split()
)
GENERATIONS = frozenset(["jr", "sr"])
CALENDAR = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december""".split()
)

# Occupations that few people combine with those of another field.
_OCCUPATIONS = {
    "public life": """activist admiral ambassador archbishop attorney bishop candidate cardinal chancellor colonel
        commander congressman congresswoman democrat dictator diplomat duchess duke emperor governor judge justice king
        lawmaker lawyer mayor minister monarch politician pope premier priest prince princess prosecutor queen
        representative republican senator soldier speaker statesman""",
    "sport": """athlete boxer coach cricketer cyclist defender driver footballer goalkeeper golfer midfielder
        quarterback striker swimmer winger wrestler""",
    "arts": """actor actress anchor architect artist author comedian composer conductor critic dancer designer drummer
        editor filmmaker guitarist journalist musician novelist painter photographer pianist playwright poet presenter
        rapper reporter screenwriter sculptor singer songwriter violinist writer""",
    "business": "banker billionaire businessman businesswoman entrepreneur executive investor magnate mogul tycoon",
    "learning": """academic astronaut biologist chemist doctor economist engineer historian mathematician philosopher
        physician physicist professor researcher scholar scientist surgeon teacher""",
    "trades": "builder carpenter chef electrician farmer mechanic plumber waiter waitress",
}
FIELD = {noun: name for name, nouns in _OCCUPATIONS.items() for noun in nouns.split()}

# The nouns that say what something is, by class; and each class's kind.
_NOUNS = {
    "person": """adviser advisor aide analyst boss captain chair chairman chairwoman chief commissioner director
        explorer founder general host inventor leader manager officer player president producer secretary spokesman
        spokeswoman treasurer """
    + " ".join(_OCCUPATIONS.values()),
    "company": """airline airlines airways automaker bank brand brewery broadcaster business carmaker chain chipmaker
        company conglomerate corp corporation developer distributor enterprise firm group holdings inc industries
        insurer label lender ltd maker manufacturer motors multinational operator plc provider publisher retailer
        startup studio subsidiary supermarket supplier systems technologies""",
    "team": "afc cf club fc franchise squad team",
    "band": "band choir duo ensemble orchestra quartet trio",
    "body": """administration agency alliance army assembly association authority board body bureau cabinet chamber
        charity church coalition commission committee commons confederation congress council court department
        exchange federation force forces foundation fund government guild institution league legislature ministry
        movement navy office organisation organization parliament party police regulator senate service society
        tribunal trust union""",
    "school": "academy college hospital institute laboratory library museum school university",
    "publication": "channel gazette herald journal magazine network newspaper times tribune website",
    "country": "country emirate kingdom monarchy nation republic",
    "region": "canton county district prefecture province region state territory",
    "town": """borough capital city commune hamlet metropolis municipality neighborhood neighbourhood parish port
        settlement suburb town township village""",
    "nature": """archipelago basin bay beach canyon coast continent creek delta desert forest glacier gulf island
        islands isle jungle lake mountain mountains ocean peninsula rainforest river sea strait valley volcano""",
    "building": """airport arena avenue boulevard bridge building castle cathedral cemetery hall hotel lane palace park
        pier prison road square stadium station street theater theatre tower""",
    "event": """award awards battle ceremony championship competition conference cup fair festival games hurricane
        marathon medal olympics prize race show storm summit tournament treaty trophy war""",
    "work": """album book character comic documentary episode film movie musical novel opera painting play poem series
        single sitcom song""",
    "thing": """aircraft asteroid car constellation deity disease drink drug element fruit game genus god goddess
        language planet rocket satellite ship software spacecraft species typeface vehicle""",
}
NOUN_CLASS = {noun: name for name, nouns in _NOUNS.items() for noun in nouns.split()}
CLASS_KIND = (
    {"person": PERSON}
    | dict.fromkeys(("company", "team", "band", "body", "school", "publication"), ORGANISATION)
    | dict.fromkeys(("country", "region", "town", "nature", "building"), PLACE)
    | dict.fromkeys(("event", "work", "thing"), OTHER)
)


def _listed(name: str) -> list[str]:
    return files(__package__ or "").joinpath(f"{name}.txt").read_text("utf-8").splitlines()


@cache
def common_words() -> dict[str, int]:
    """The commonest lower-case words, each with its rank."""
    return {word: rank for rank, word in enumerate(_listed("common-words"))}


@cache
def ordinary_words() -> frozenset[str]:
    """Words that are often written in lower case."""
    return frozenset(
        [*common_words(), *_listed("rarer-words"), *NOUN_CLASS, *(f"{noun}s" for noun in NOUN_CLASS), *HONORIFICS]
    )


@cache
def given_names() -> frozenset[str]:
    return frozenset(_listed("given-names")) - NOUN_CLASS.keys() - HONORIFICS - PARTICLES


@cache
def usual_given_names() -> frozenset[str]:
    """Those that most people have. The list is in order of frequency."""
    return frozenset(_listed("given-names")[:300])


@cache
def known_names() -> frozenset[str]:
    """The names of places and other things that everybody knows, which mean those unless a text says otherwise."""
    return frozenset(_listed("known-names"))


def is_title(word: str) -> bool:
    """Whether it can stand before a surname in place of a given name."""
    return word in HONORIFICS or NOUN_CLASS.get(word) == "person"


def is_proper_adjective(word: str) -> bool:
    """American, Chinese, Israeli."""
    return len(word) > 4 and word.endswith(("an", "ese", "ish", "ch", "i", "ic")) and word not in given_names()
