"""An entity's names: the paper's (section 2.2), the derived ones, and the user's edits."""

import re
from collections import Counter
from collections.abc import Iterator

from ...indexer import limits
from ...indexer.records import ORGANISATION, PERSON, PLACE, Entity, Page, Variant
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import name_key
from ..mentions.vocabulary import (
    PARTICLES,
    common_words,
    given_names,
    is_proper_adjective,
    is_title,
    known_names,
    ordinary_words,
)
from .kinds import CLUB_FORM, LEGAL_FORM, SUFFIX
from .page_names import WORD, acronyms, adjectives, count_alone, is_plain, lead_names

PAPER_ORIGINS = ("title", "bold", "redirect", "anchor", "alias")
_SPELLINGS = [
    ("isation", "ization"), ("Centre", "Center"), ("Labour", "Labor"), ("Defence", "Defense"), ("Programme", "Program"),
    ("Theatre", "Theater"), ("Harbour", "Harbor"),
]  # fmt: skip
_FAMILY_NAME_FIRST = re.compile(
    r"\b(?:Chin(?:a|ese)|Korean?|Taiwan(?:ese)?|Vietnam(?:ese)?|Singapore(?:an)?|Cambodian?)\b"
)


def paper_variants(title: str, bold: list[str], page: Page | None) -> list[Variant]:
    """The title and bold names weigh 1; any other name, its share of the links. A redirect counts as one link."""
    variants = [Variant(without_qualifier(title), 1.0, "title"), *(Variant(name, 1.0, "bold") for name in bold)]
    if page:
        redirects = Counter(map(without_qualifier, page.redirects))
        links = redirects + page.anchors
        counts: Counter[object] = Counter()
        for name, count in links.items():
            counts[_sense(name)] += count
        for name, _ in links.most_common():
            share = counts[_sense(name)] / links.total()
            variants.append(Variant(name, round(share, 6), "redirect" if name in redirects else "anchor"))
    return distinct(variants)


def _sense(name: str) -> tuple[str, bool, int, int]:
    """Equal for names that find the same mentions."""
    return name_key(name), name.isupper(), name.count("+"), name.count("#")


def distinct(variants: list[Variant]) -> list[Variant]:
    """The first of each name."""
    by_sense: dict[object, Variant] = {}
    for variant in variants:
        if len(variant.name) <= limits.NAME_CHARS and (sense := _sense(variant.name))[0]:
            by_sense.setdefault(sense, variant)
    return list(by_sense.values())


def all_variants(
    title: str, paper: list[Variant], text: str, kind: str, noun_class: str, demonym: str = ""
) -> list[Variant]:
    """The paper's variants, each marked if it is weak, and then the derived ones."""
    name = without_qualifier(title)
    derived = [*lead_names(name, text), *_respelled(name)]
    if kind == PERSON:  # letters after a person's name are an honour
        derived = [*(each for each in derived if each.origin != "acronym"), *_personal_names(name, text)]
    else:
        bare = bare_form(name, kind)
        derived += [
            Variant(
                bare,
                0.5,
                "short form",
                weak=" " not in bare or is_plain(bare) or f"{bare}, " in LEGAL_FORM.sub("", name),
            ),
            *acronyms(bare, text),
        ]
        if noun_class in ("company", "team", "school") and (core := _core(bare, noun_class)):
            derived.append(Variant(core, 0.5, "short form", weak=True))
    if kind == PLACE or not (noun_class or " " in name):
        derived += adjectives(name, text, demonym, frozenset(variant.name for variant in paper))
    sure = {_sense(variant.name): variant for variant in reversed(derived) if not variant.weak}
    short = {_sense(variant.name) for variant in derived if variant.origin in ("short form", "surname")}
    judged = [
        each._replace(adjective=same.adjective)
        if (same := sure.get(_sense(each.name)))
        else each._replace(
            weak=_is_weak(each, name, kind == PERSON) or (each.origin != "title" and _sense(each.name) in short)
        )
        for each in paper
    ]
    return distinct(judged + derived)


def bare_form(name: str, kind: str) -> str:
    """A name without its article, its legal form, or the region that a town is in."""
    bare = name.removeprefix("The ") if kind in (PLACE, ORGANISATION) else name
    own = bare.partition(", ")[0]
    if kind == PLACE or (kind == ORGANISATION and " " in own):  # Trinity College, Averil
        bare = own
    while (
        kind == ORGANISATION and (shorter := CLUB_FORM.sub("", LEGAL_FORM.sub("", bare))) != bare and name_key(shorter)
    ):
        bare = shorter
    return bare


def _core(name: str, noun_class: str) -> str:
    """Halden for Halden Platforms: a name without its last, ordinary word, if the rest names nothing else."""
    core, _, last = name.rpartition(" ")
    key = name_key(core)
    elsewise = (
        key in common_words()
        or (key in known_names() and noun_class != "team")
        or is_proper_adjective(key)
        or not PARTICLES.isdisjoint(key.split())
    )
    return core if name_key(last) in ordinary_words() and not elsewise else ""


def _respelled(name: str) -> Iterator[Variant]:
    for pair in _SPELLINGS if " " in name else ():
        for one, other in (pair, pair[::-1]):
            if (respelled := re.sub(rf"{one}\b", other, name)) != name:
                yield Variant(respelled, 1.0, "spelling")


def _personal_names(name: str, text: str) -> Iterator[Variant]:
    """The name without its middle, the name in full, and the surname."""
    words = SUFFIX.sub("", name.partition(", ")[0]).split()
    if len(words) < 2 or re.search(r" (?:of|the) | [IVX]+$", " ".join(words)):
        return  # a monarch has no surname
    if is_title(name_key(words[0])):  # Pope Aldric, Lady Keld
        yield Variant(" ".join(words[1:]), 0.2, "surname", weak=True)
        return
    start = len(words) - 1
    while start > 1 and words[start - 1].lower() in PARTICLES:
        start -= 1
    surname = " ".join(words[start:])
    if (short := f"{words[0]} {surname}") != name and len(words[0].strip(".")) > 1:
        yield Variant(short, 0.5, "short form", weak=SUFFIX.search(name) is not None)
    full = re.search(rf"(?!Sir |Dame |Dr |The )(?:{WORD} ){{1,3}}{re.escape(surname)}\b", text[:200])
    if full and (full.start() < 6 or full[0].startswith(words[0])):
        yield Variant(full[0], 1.0, "lead")
    # Which word a text calls the person by shows which is the family name.
    first, last = count_alone(words[0], text), count_alone(words[-1], text)
    eastern = name_key(words[0]) not in given_names() or len(words[0]) < 4
    if first > last + 1 or (first >= last and eastern and _FAMILY_NAME_FIRST.search(text[:200])):
        surname = words[0]
    yield Variant(surname, 0.2, "surname", weak=True)


def _is_weak(variant: Variant, name: str, person: bool) -> bool:
    if variant.origin == "title":
        return False
    words = name_key(variant.name).split()
    if person and len(words) == 1 and words[0].isascii() and len(name.split()) > 1:
        return True
    if variant.origin != "anchor":
        return len(variant.name) < 2 or (len(words) == 1 and words[0] in common_words() and not variant.name.isupper())
    own = set(name_key(name).split())
    return set(words) < own or (variant.weight < 0.5 and not own <= set(words))


def active_variants(entity: Entity, paper: bool = False) -> list[Variant]:
    """An entity's variants after the user's edits. With `paper`, only those that the paper would have."""
    blocked = set(map(name_key, entity.blocked))
    own = [variant for variant in entity.variants if not paper or variant.origin in PAPER_ORIGINS]
    titled, others = own[:1], own[1:]
    # An alias is a name of the entity, but others may bear it too. So one word is judged in its context.
    aliases = (Variant(alias, 1.0, "alias", weak=" " not in name_key(alias)) for alias in entity.aliases)
    variants = distinct([*titled, *aliases, *others])
    return [
        each._replace(weak=False, adjective=False) if paper else each
        for each in variants
        if name_key(each.name) not in blocked
    ]


def is_a_name(variant: Variant, entity: Entity) -> bool:
    """A link's words may only describe the page ("here", "her father"), or be a given name. The paper keeps those."""
    if variant.origin != "anchor" or not variant.weak:
        return True
    words, own = name_key(variant.name).split(), name_key(without_qualifier(entity.title)).split()
    if entity.person and len(words) == 1 and words[0] in own:
        return words[0] == own[-1]
    if variant.name.islower():
        return False
    shortened = set(words) < set(own) and not entity.person
    return variant.name.isupper() or shortened or not set(words) <= common_words().keys()
