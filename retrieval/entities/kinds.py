"""What an entity is, by its page, its description or the look of its name."""

import re

from ...indexer.records import ORGANISATION, OTHER, PERSON, PLACE
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import Words, name_key
from ..mentions.vocabulary import CLASS_KIND, GENERATIONS, NOUN_CLASS, PARTICLES, given_names, is_title, ordinary_words

SUFFIX = re.compile(r",? (?:Jr|Sr|II|III|IV)\.?$")
LEGAL_FORM = re.compile(
    r",? (?:& )?(?:Inc|Incorporated|Ltd|Limited|LLC|LLP|[Pp]lc|PLC|Corp|Corporation|Company|Co|Group|Holdings?|GmbH"
    r"|AG|SE|AB|ASA|Oyj|N\.?V|S\.?A|S\.?p\.?A|A/S)\.?$"
)
CLUB_FORM = re.compile(
    r"^(?:1\. )?(?:A\.?)?(?:[FSRA]\.?[CSF]|S\.?S\.?C|Vf[BL]|SV|SL|RB)\.? "
    r"| (?:A\.?|R\.?)?(?:F\.?C|C\.?F|S\.?C|F\.?K)\.?(?: \d{4})?$"
    r"| (?:County )?(?:Football|Cricket|Rugby) Club$"
)
_DEFINITION = re.compile(r"\b(?:is|was|are|were|became|has been) (?:an? |the |one of )?([^\n]{3,200})")
_PHRASE_END = re.compile(
    r"[;:(]|(?<![A-Z])\.(?: |$)| (?:that|which|who|whose|in|of|from|for|on|at|by|with|to|about|between|based|located"
    r"|known|founded|formed|headquartered|resident|lying|working|\w+ed (?:in|by|on|at)) "
)
_LIFE = re.compile(r"\bborn\b|\b\d{3,4}\s*[–—-]\s*(?:\w+ ){0,2}(?:\d+, )?\d{3,4}\b")
_DATES = re.compile(r"[(;] ?(?:born |(?:\d\d? \w+ |\w+ \d\d?, )\d{3,4} ?[–—-])")
_SOVEREIGN = re.compile(
    r"\b(?:is|was) an? (?:[\w-]+,? ){0,3}(?:sovereign|socialist|unitary|landlocked) (?:\w+ )?state"
    r"|officially (?:known as )?[Tt]he [\w' ]{0,30}(?:Republic|Kingdom|State of)"
)


def _nouns(phrase: str) -> list[str]:
    return [word for word in name_key(phrase).split() if word in NOUN_CLASS]


def defining_nouns(title: str, text: str) -> list[str]:
    """The nouns that say what it is, the most telling first: "X is a football *club* …", "X (*band*)"."""
    opening = re.sub(r"\((?:[^()]|\([^()]*\))*\)", "", text[:1200])
    definition = _DEFINITION.search(opening)
    phrase = _PHRASE_END.split((definition[1] if definition else opening[:200]) + " ", maxsplit=1)[0]
    # A phrase's head is its last noun, unless the phrase is a list.
    heads = _nouns(phrase.partition(",")[0])[::-1] + _nouns(phrase)
    if definition and not heads:  # "the largest of the five boroughs"
        heads = [word.removesuffix("s") for word in re.findall(r"\b[a-z]+", definition[1][:80])]
        heads = [word for word in heads if word in NOUN_CLASS and not is_title(word)][:1]
    qualifier = _nouns(title.removeprefix(without_qualifier(title)))[::-1]
    return list(dict.fromkeys(qualifier + heads))


def roles(title: str, text: str) -> list[str]:
    """The titles and occupations that a person's page opens with, and a "Jr." or "Sr." after the name."""
    generation = [word for word in name_key(f"{title} {text[:50]}").split() if word in GENERATIONS][:1]
    return sorted(filter(is_title, set(Words(f"{title} {text[:1500]}").words))) + generation


def class_of(title: str, text: str = "") -> str:
    """A class of `vocabulary.CLASS_KIND`, or nothing if it cannot be told."""
    name = without_qualifier(title)
    words = name_key(SUFFIX.sub("", name)).split()
    personal = len(re.findall(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b", text[:3000]))
    impersonal = len(re.findall(r"\b[Ii]ts?\b", text[:3000]))
    if CLUB_FORM.search(name) and len(words) > 1:
        return "team"
    if _LIFE.search(text[:250]) and (personal > impersonal or _DATES.search(text[:150])):
        return "person"
    # A long text that does not open with the name is no definition of it.
    defines = not set(words).isdisjoint(name_key(text[:100]).split()) or (len(text) < 400 and not personal)
    nouns = defining_nouns(title, text if defines else "")
    if _SOVEREIGN.search(text[:600]) and (not nouns or kind_of(NOUN_CLASS[nouns[0]]) == PLACE) and personal < 2:
        return "country" if not nouns or NOUN_CLASS[nouns[0]] != "town" else "town"
    if nouns and not (personal > 2 * impersonal + 2 and looks_personal(name)):
        found = NOUN_CLASS[nouns[0]]
        if found != "person" or words[-1] not in NOUN_CLASS or words[0] in given_names():
            return found
    if LEGAL_FORM.search(name):
        return "company"
    if looks_personal(name) and (len(text) < 1500 or personal >= 2 * impersonal or words[0] in given_names()):
        return "person"
    if (styled := re.search(r", (?:\w+ )?(\w+) of ", name)) and is_title(styled[1].lower()):
        return "person"  # Aldric, Prince of Orvane
    named = _nouns(re.split(" (?:of|for|on) ", name)[0])[::-1] if len(words) > 1 else []
    return next((NOUN_CLASS[noun] for noun in named if not is_title(noun)), "town" if ", " in name else "")


def looks_personal(name: str) -> bool:
    written = SUFFIX.sub("", name).split()
    if not 2 <= len(written) <= 4 or "," in "".join(written):
        return False
    if not all(word[0].isupper() or word in PARTICLES - {"of", "the", "and", "for", "&"} for word in written):
        return False
    words = name_key(" ".join(written)).split()
    if words[0] in given_names() or is_title(words[0]) or len(words[0]) == 1:
        return all(word not in NOUN_CLASS or is_title(word) for word in words[1:])
    return ordinary_words().isdisjoint(set(words) - PARTICLES)


def kind_of(noun_class: str) -> str:
    return CLASS_KIND.get(noun_class, OTHER)


def settled_class(title: str, text: str, kind: str = "") -> tuple[str, str]:
    """The kind and the class. A `kind` that Wikidata or the user gives overrules what the text suggests."""
    found = class_of(title, text)
    if kind and kind != kind_of(found):
        return kind, {PERSON: "person", ORGANISATION: "company" if LEGAL_FORM.search(title) else ""}.get(kind, "")
    return kind_of(found), found
