"""Making an entity from a page, a description or a title alone."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...indexer.records import KINDS, PERSON, PLACE, Entity, Item, Page, Topic, Variant
from ...indexer.text.titles import is_foreign_url, without_qualifier
from ...indexer.text.tokenizer import name_key
from ...indexer.wikipedia.wikitext import WikiArticle
from ..mentions.vocabulary import CLASS_KIND, common_words, ordinary_words
from .infobox import infobox_kind
from .kinds import roles, settled_class
from .page_names import names_in
from .variants import PAPER_ORIGINS, all_variants, distinct, paper_variants

DERIVATION = 1  # raise it when names or terms are derived differently, or the word lists change
RELATED = 1000  # of each kind, the most frequent
PROFILE_CHARS = 300_000


def describe(topic: Topic, text: str = "", language: str = "en", kind: str = "") -> Entity:
    """An entity from a plain description, or from its title alone."""
    entity = Entity(topic.title, topic.target_id, language, "description" if text else "title")
    entity.profile, entity.source_kind = text[:PROFILE_CHARS], kind
    return _derived(entity, paper_variants(topic.title, [], None), kind)


def from_page(
    topic: Topic, page: Page, article: WikiArticle, language: str, kind: str = "", item: Item | None = None
) -> Entity:
    """The kind is the first that is known of: `kind`, the item's, the infobox's, and what the text suggests."""
    title = topic.title if is_foreign_url(topic.target_id) else page.title
    entity = Entity(title, topic.target_id, language, "page", profile=article.text[:PROFILE_CHARS])
    entity.linked = _most_common(Counter(without_qualifier(link.target) for link in article.links))
    # A target outside Wikipedia keeps its own name, and has its page's as a redirect.
    redirects = page.redirects + [page.title] * (title != page.title)
    paper = paper_variants(title, article.bold, page._replace(redirects=redirects))
    item, (boxed, entity.noun_class) = item or Item(), infobox_kind(article)
    entity.source_kind = kind or item.kind or boxed
    demonym = article.infobox.get("demonym") or item.demonym * (entity.source_kind == PLACE)
    names = list(_item_names(item, title, entity.source_kind))
    return _derived(entity, paper, entity.source_kind, demonym, names)


def _item_names(item: Item, title: str, kind: str) -> Iterator[Variant]:
    given = name_key(title).split()[:-1] if kind == PERSON else []
    for name in (*item.short_names, *item.aliases):
        key = name_key(name)
        words, code = key.split(), len(key.replace(" ", "")) < 4
        # Aliases include numbers, and codes such as "de" and "CAN", which would match ordinary words.
        junk = key.isdigit() or (code and (name.islower() or (key in common_words() and name not in item.short_names)))
        if not junk and key not in given:
            weak = len(words) == 1 or code or ordinary_words().issuperset(words)
            yield Variant(name, 0.3 if weak else 0.5, "wikidata", weak)


def revise(entity: Entity, about: str | None = None) -> None:
    """Derive the names again, after a change of kind or with the user's description."""
    if about is not None:
        page = entity.profile.removeprefix(entity.about).strip() if entity.basis == "page" else ""
        entity.about = about[:PROFILE_CHARS]
        entity.profile = f"{entity.about}\n\n{page}".strip()
        entity.basis = "page" if entity.basis == "page" else "description" if about else "title"
    if entity.basis != "page":
        entity.noun_class = ""
    _rederived(entity, entity.stated_kind or entity.source_kind)


def derive_again(entity: Entity) -> None:
    """Give an entity of an earlier release today's names. Format 1 knew no kinds but persons and the rest."""
    if entity.kind in KINDS:
        _rederived(entity, entity.kind)
    elif entity.kind and entity.basis == "page" and settled_class(entity.title, entity.profile)[1] == "":
        _rederived(entity, PERSON)
    else:
        _rederived(entity, "")


def _rederived(entity: Entity, kind: str) -> Entity:
    paper = [variant._replace(adjective=False) for variant in entity.variants if variant.origin in PAPER_ORIGINS]
    adjectives = ", ".join(variant.name for variant in entity.variants if variant.adjective)
    return _derived(entity, paper, kind, adjectives, [each for each in entity.variants if each.origin == "wikidata"])


def _derived(
    entity: Entity, paper: list[Variant], kind: str, demonym: str = "", item_names: Sequence[Variant] = ()
) -> Entity:
    text, known_class = entity.profile, entity.noun_class
    entity.kind, entity.noun_class = settled_class(entity.title, text, kind)
    if CLASS_KIND.get(known_class) == entity.kind:  # from an infobox
        entity.noun_class = known_class
    variants = all_variants(entity.title, paper, text, entity.kind, entity.noun_class, demonym)
    entity.variants, entity.derivation = distinct([*variants, *item_names]), DERIVATION
    entity.roles = roles(entity.title, text) if entity.person else []
    entity.cited = _most_common(names_in(text))
    return entity


def _most_common(names: Counter[str]) -> list[str]:
    return [name for name, _ in names.most_common(RELATED)]
