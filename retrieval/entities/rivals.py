"""Choosing an entity's rivals from the pages that bear its names."""

import re
from collections.abc import Iterable

from ...indexer.records import ORGANISATION, PLACE, Entity, Page, Rival
from ...indexer.text.titles import title_key, without_qualifier
from ...indexer.text.tokenizer import name_key
from ...indexer.wikipedia.namesakes import NamePage, Namesake, bare_name, namesakes_in
from ...indexer.wikipedia.wikitext import link_target
from ..mentions.vocabulary import PARTICLES, common_words
from .kinds import SUFFIX
from .variants import bare_form, is_a_name

RIVALS = 40
_NO_BEARER = re.compile(r"^Lists? of |\((?:[\w ]+ )?(?:disambiguation|name|surname|nickname|word)\)$")
_LIFE = re.compile(r"\((?:born|died|b\.|d\.) |\((?:c\. )?\d{3,4} ?[–-] ?\d{3,4}\)")
_PLAIN_RANK = 300  # words this common stand beside any name by chance


def possible_names(title: str) -> list[str]:
    """A title's name and, whatever kind of entity it turns out to be, its short forms."""
    name = without_qualifier(title)
    return [bare_name(title), bare_form(name, ORGANISATION), bare_form(name, PLACE), *_surname(name)]


def _surname(name: str) -> list[str]:
    return SUFFIX.sub("", name).split()[1:][-1:]


def contested_names(entity: Entity) -> list[str]:
    """Its name and its main short form."""
    name = without_qualifier(entity.title)
    forms = _surname(name) if entity.person else [bare_form(name, entity.kind)]
    return list(dict.fromkeys([bare_name(entity.title), *forms]))


def choose_rivals(entity: Entity, page: Page | None, pages: Iterable[NamePage]) -> list[Rival]:
    """Those of the very same name come first. `page` is the entity's own."""
    itself = set(map(title_key, [entity.title, *([page.title, *page.redirects, *page.parts] if page else [])]))
    names = {name_key(variant.name) for variant in entity.variants if is_a_name(variant, entity)}
    contested = [name_key(name) for name in contested_names(entity)]
    found: dict[str, tuple[int, Rival]] = {}
    refused = set(itself)
    for each in (each for one in pages if title_key(one.title) not in itself for each in namesakes_in(one)):
        key, name = title_key(each.title), name_key(bare_name(each.title))
        within = [own for own in contested if f" {own} " in f" {name} "]
        same = name in contested
        if _NO_BEARER.search(each.title) or not within or (name in names and not same):
            continue
        if _links_to(each.said, itself) or (not same and _may_be_its_own(entity, each, within[0])):
            refused.add(key)
        rank = contested.index(name) if same else len(contested)
        if key not in found or len(each.description) > len(found[key][1].description):
            found[key] = rank, Rival(each.title, each.description)
    kept = (value for key, value in found.items() if key not in refused)
    ranked = sorted(kept, key=lambda value: (value[0], len(value[1].description) <= len(value[1].title)))
    return [rival for _, rival in ranked[:RIVALS]]


def _links_to(wikitext: str, titles: set[str]) -> bool:
    return any(title_key(link_target(link) or "") in titles for link in re.findall(r"\[\[([^\[\]|]+)", wikitext))


def _may_be_its_own(entity: Entity, longer: Namesake, name: str) -> bool:
    """A mention inside a rival's longer name is ruled out, so any sign that it is the entity's thing is enough."""
    written = bare_name(longer.title)
    added = [word for word in written.split() if name_key(word) not in name.split()]
    if all(common_words().get(word.lower(), _PLAIN_RANK) < _PLAIN_RANK for word in added):
        return True  # "The Apple" would rule out "the Apple chief"
    if _LIFE.search(longer.said):
        return False  # a relative is someone else, however close
    if any(word.islower() and word not in PARTICLES for word in added):
        return True  # "Jordan national football team"
    if re.search(rf" (?:of|in|by|at)(?: the)? {re.escape(name)}$", name_key(written)):
        return True  # "History of Jordan"
    said = f" {name_key(longer.said)} "
    signs = [name, *(name_key(each.name) for each in entity.variants if not each.weak)]
    return any(f" {sign} " in said for sign in signs) or written in entity.linked or written in entity.profile
