"""The names that an English page or description gives away: its subject's, and other entities'."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from ...indexer.records import Variant
from ...indexer.text.tokenizer import name_key
from ..mentions.vocabulary import PARTICLES, common_words, ordinary_words

CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩА-Я]"
WORD = rf"\b(?:(?:{CAPITAL}\.)+|[a-z]?{CAPITAL}[\w’'-]*\w)"
NAME = rf"{WORD}(?: (?:(?:of the|of|for|de|da|van|von|al|bin) |d['’])?{WORD})*"
_KNOWN_AS = re.compile(
    r"\b(?:(?:known|referred to|abbreviated|shortened)(?: \w+ly| also| in English)*(?: as| to)?|called|nicknamed|"
    r"officially|formally|formerly|colloquially|informally|simply|branded as|trading as|business as|"
    rf"(?:common|English) name for),? (?:the )?[\"“]?({NAME})(?: or (?:the )?({NAME}))?"
)
_BRACKETED = re.compile(r"\w \((?:abbreviated (?:as )?)?((?:[A-Z]\.){2,6}|[A-Z][A-Za-z]{0,5}[A-Z])[,;) ]")
_PEOPLE_OF = re.compile(
    rf"\b[Tt]he ((?:(?:North|South|East|West) )?{CAPITAL}[a-z]+) "
    r"(?:government|economy|population|people|constitution|military|army|state|parliament|territory|coast)\b"
)
_ADJECTIVE = re.compile(r"(?:an|ese|ish|ch|i|ic|ss|ek|ot|ine|er)$")


def is_plain(name: str) -> bool:
    """Whether it could be ordinary words, or anyone's initials."""
    return len(name.replace(".", "")) < 3 or (not name.isupper() and set(name_key(name).split()) <= ordinary_words())


def lead_names(name: str, text: str) -> Iterator[Variant]:
    """Other names in the sentence that defines the entity: "X (ABC), also known as Y, is …"."""
    own = set(name_key(name).split()) - PARTICLES
    for paragraph in text[:3000].split("\n\n")[:4]:
        subject = re.match(r"(.{1,500}?) (?:is|was|are|were) (?:an?|the|one|elected) ", paragraph)
        opening = subject and re.match(rf"(?:The )?({NAME})", subject[1])
        if not subject or not opening or own.isdisjoint(name_key(subject[1]).split()):
            continue
        outside = re.sub(r" ?\((?:[^()]|\([^()]*\))*\)", "", subject[1])
        if outside.removeprefix("The ").split(",")[0] == opening[1] and own <= set(name_key(opening[1]).split()):
            yield Variant(opening[1], 1.0, "lead")
        for found in _KNOWN_AS.findall(subject[1]):
            yield from (Variant(other, 0.8, "lead", is_plain(other)) for other in found if other)
        if other := re.match(rf"(?:The )?{re.escape(name)} or (?:the )?({NAME})", outside):
            yield Variant(other[1], 0.8, "lead")
        for letters in _BRACKETED.findall(subject[1]):
            if letters == name:
                yield Variant(outside.removeprefix("The ").split(",")[0], 1.0, "lead")
            elif f" {letters[0]}" in f" {outside}":
                yield Variant(letters, 0.8, "acronym")
        return


def count_alone(name: str, text: str) -> int:
    """How often a name stands in a text without being part of a longer one."""
    places = re.finditer(rf"{re.escape(name)}(?![\w-]| (?:of )?{CAPITAL})", text)
    longer = re.compile(rf"(?:\w|\b(?!The |In ){CAPITAL}\w* (?:of )?)$")
    return sum(not longer.search(text, max(place.start() - 30, 0), place.start()) for place in places)


def acronyms(name: str, text: str) -> Iterator[Variant]:
    """The name's initials, if the text uses them."""
    words = [word for word in name.split() if word[0].isalpha()]
    for some in ([word for word in words if word[0].isupper()], words):
        letters = "".join(word[0].upper() for word in some)
        used = len(re.findall(rf"{letters}(?<!\w{letters})\b", text)) if len(letters) > 1 else 0
        if used >= (2 if len(letters) > 2 else 4):
            yield Variant(letters, 0.5, "acronym", weak=len(letters) == 2 and used < 20)


def kindred_adjectives(name: str, text: str) -> Counter[str]:
    """Adjectives with the name's stem, such as Japanese, Thai or South Korean, and how often they precede a noun."""
    *before, last = name.split()
    lead = "".join(f"{word} " for word in before) if "of" not in before else ""
    found: Counter[str] = Counter()
    if last.isalpha() and len(last) > 3:
        for word in re.findall(rf"{re.escape(lead + last[:3])}[a-z]*(?= [a-z]{{4}})", text):
            own = word.removeprefix(lead)
            shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(own, last, strict=False)))
            derived = shared >= max(len(last) - 3, 3) and _ADJECTIVE.search(own)
            if own != last and (derived or shared == len(own) > 3) and own.lower() not in common_words():
                found[word] += 1
    return found


def adjectives(name: str, text: str, demonym: str, linked_as: frozenset[str]) -> Iterator[Variant]:
    """From the infobox, or by the stem, or, for a country, by phrases like "the Dutch government"."""
    found = re.findall(NAME, demonym)[:2]
    peoples = Counter(word for word in _PEOPLE_OF.findall(text) if word.lower() not in common_words() and word != name)
    # A city's or a party's page would lend it its country's adjective.
    if peoples and re.search(r"\b(?:country|sovereign|nation|republic|state in)\b", text[:600]):
        akin = [
            word
            for word, count in peoples.most_common(4)
            if word in linked_as or (count > 1 and f" {word[:2]}" in f" {name}")
        ]
        top, count = peoples.most_common(1)[0]
        found += akin[:1] or [top] * (count >= max(5, 0.75 * peoples.total()))
    found += [word for word, count in kindred_adjectives(name, text).most_common(1) if count >= 3 and not found]
    return (Variant(word, 0.3, "adjective", adjective=True) for word in found)


def names_in(text: str) -> Counter[str]:
    """The capitalised names in a text. A common word that only opens a sentence is not part of one."""
    names: Counter[str] = Counter()
    for found in re.finditer(NAME, text.replace(" for ", " , ")):  # "for" joins few names, and many words
        words = re.sub(r"['’]s$", "", found[0]).split()
        rank = common_words().get(words[0].lower())
        if rank is not None and (len(words) == 1 or rank < 100) and words[0] != "New":
            words = words[1:]
        if len(name := " ".join(words)) > 1 and not name[:2].islower():
            names[name] += 1
    return names
