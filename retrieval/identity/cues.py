"""What the model knows of a mention: its form, and the words beside it. No cue has a weight here."""

from ...indexer.records import PERSON, PLACE, Entity, Variant
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import name_key
from ..entities.variants import bare_form
from ..mentions.names import is_unknown_word
from ..mentions.parsed_document import ParsedDocument
from ..mentions.spotter import Usage, Use
from ..mentions.target import Target, is_proposed
from ..mentions.vocabulary import (
    CLASS_KIND,
    FIELD,
    GENERATIONS,
    LOCATIVES,
    NOUN_CLASS,
    PARTICLES,
    common_words,
    given_names,
    is_proper_adjective,
    is_title,
    known_names,
    ordinary_words,
)

Cues = dict[str, float]

PHRASE_ENDS = 150  # after so common a word, a name is the head of its phrase
_COURTESY = frozenset("mr mrs ms miss mx dr".split())  # titles that say nothing of whose they are
_QUOTES = tuple("“‘\"'«")
# What to tell a user, for each cue that can speak against the entity.
NOTES = {
    "lower case": "“{mention}” is in lower case",
    "capital of the sentence": "“{mention}” may be the ordinary word",
    "opens a compound": "“{mention}” may be the ordinary word",
    "ordinary elsewhere": "the text has it as an ordinary word",
    "after a name": "part of the name “{name}”",
    "after another class": "part of the name “{name}”",
    "after a word": "part of the name “{name}”",
    "before a word": "part of the name “{name}”",
    "given name before a word": "part of the name “{name}”",
    "before another class": "part of the name “{name}”",
    "another generation": "“{name}” may be a relative",
    "courtesy": "“{phrase}” sounds like a person",
    "titled": "“{phrase}” may be someone else",
    "another field": "“{phrase}” sounds like someone else",
    "called otherwise": "“{phrase}” sounds like something else",
    "after the": "“{phrase}” sounds like something else",
    "located": "“{phrase}” sounds like a place",
    "another bearer": "“{mention}” may be short for “{bearer}”",
}


def form_cues(target: Target, form: Variant, shared: bool) -> Cues:
    """What is known before any document is read. `shared` says that others are known to bear the title's name."""
    entity, words = target.entity, name_key(form.name).split()
    title = name_key(bare_form(without_qualifier(entity.title), entity.kind)).split()
    group = "person" if entity.person else "other"
    if is_proposed(form):
        sort = form.origin
    elif form.weak and not (entity.kind == PLACE and entity.title.startswith(f"{form.name}, ")):
        sort = "short name"
    elif form.weak or (shared and (entity.person or words == name_key(without_qualifier(entity.title)).split())):
        sort = "shared name"
    else:
        sort = "full name" if len(words) > 1 else "one word"
    cues = {f"form {sort}": 1.0, f"form {sort}, {group}": 1.0}
    if len(words) == 1 and sort != "initials":
        cues["shape: a given name"] = words[0] in given_names()
        cues["shape: an ordinary word"] = words[0] in ordinary_words() and not form.name.isupper()
    if (form.weak or sort == "shared name") and not (sort == "ending" and len(words) == len(title)):
        cues["shape: a known name"] = " ".join(words) in known_names()
        cues["shape: an adjective"] = len(words) == 1 and is_proper_adjective(words[0]) and is_proposed(form)
    if sort == "part":
        cues |= _part_cues(entity, words, title)
    if sort == "initials":
        cues["shape: two letters"] = len(form.name) == 2
        cues["shape: initials of the end"] = words[0][0] != title[0][0]
    if sort == "ending":
        cues["shape: ending of the first word"] = len(words) < len(title)
        cues["shape: ending of a place"] = entity.kind == PLACE
    if sort == "shared name":
        cues[f"form shared name, {'town' if ', ' in entity.title else entity.kind}"] = 1.0
    return cues


def _part_cues(entity: Entity, words: list[str], title: list[str]) -> Cues:
    dropped = [word for word in title if word not in words and word not in PARTICLES]
    opens, plain = words[0] == title[0] and not entity.person, ordinary_words().issuperset(dropped)
    owner = " ".join(dropped) in known_names() or all(
        is_proper_adjective(word) or word in known_names() for word in dropped
    )
    return {
        "shape: part has several words": len(words) > 1,
        "shape: part's share of the name": min(len(words) / len(title), 1),
        "shape: part is of a place": entity.kind == PLACE,
        "shape: part is not of the title": not set(words) <= set(title),
        "shape: part opens the name": opens,
        "shape: part opens a firm's or a team's name": opens and entity.noun_class in ("company", "team"),
        "shape: part drops only ordinary words": plain,
        "shape: part drops only its owner": owner and not entity.person,
        "shape: part has its noun": any(NOUN_CLASS.get(word, "person") != "person" for word in words),
    }


def use_cues(target: Target, use: Use, usage: Usage, parsed: ParsedDocument) -> list[str]:
    """Those whose meaning depends on the entity's kind come twice: bare, and with the kind."""
    (first, after, start, end, _), name, _ = use
    words, entity, written = parsed.words, target.entity, parsed.text[start:end]
    cues, by_kind = list[str](), list[str]()
    if written.islower():
        cues.append("lower case")
    elif _may_be_ordinary(use, parsed):
        cues.append("capital of the sentence")
        if parsed.gap(first) == "-" and not parsed.capitals[after]:
            cues.append("opens a compound")
        if f" {parsed.words[first]}" in parsed.text:
            cues.append("ordinary elsewhere")
    if usage.bearer and after - first == 1 and not target.words.issuperset(name_key(usage.bearer).split()):
        cues.append("another bearer")
    if name.first < first and not target.words.issuperset(words[name.first : first]):
        by_kind.append("after a name" if is_unknown_word(words[first - 1]) else "after a word")
        if NOUN_CLASS.get(words[first - 1], entity.noun_class) != entity.noun_class:
            cues.append("after another class")
    if name.after > after and not target.words.issuperset(words[after : name.after]):
        cues += _before_more(target, use, parsed)
    before = words[name.first - 1] if parsed.gap(name.first - 1) == " " else ""
    if name.title in _COURTESY:
        by_kind.append("courtesy")
    elif name.title:
        by_kind.append(
            "own title" if name.title in entity.roles or FIELD.get(name.title) in target.fields else "titled"
        )
    elif (before in LOCATIVES or before == "the") and _ends_phrase(name.after, parsed):
        by_kind.append("after the" if before == "the" else "located")
    if parsed.gap(first - 1).endswith(_QUOTES) and not parsed.gap(after - 1).startswith(" "):
        by_kind.append("quoted")
    cues += _called(target, use, before, parsed)
    return [*cues, *by_kind, *(f"{cue}, {entity.kind}" for cue in by_kind)]


def _may_be_ordinary(use: Use, parsed: ParsedDocument) -> bool:
    """Whether it is an ordinary word too, and would have its capital as that."""
    first, after, start, end, _ = use.mention
    if after - first > 1 or parsed.words[first] not in ordinary_words():
        return False
    if parsed.text[start:end].isupper() and parsed.has_case and not parsed.in_headline_case(first):
        return False
    return parsed.opens_sentence(first) or parsed.in_headline_case(first)


def _before_more(target: Target, use: Use, parsed: ParsedDocument) -> list[str]:
    entity, more = target.entity, parsed.words[use.mention.after : use.name.after]
    if more[-1] in GENERATIONS:
        return [] if more[-1] in entity.roles else ["another generation"]
    named = next((NOUN_CLASS[word] for word in reversed(more) if word in NOUN_CLASS), "")
    if named and named == entity.noun_class:
        return []
    if not named and parsed.words[use.mention.first] in given_names():
        return ["before a word", "given name before a word"]
    cue = "before another class" if named else "before a word"
    return [cue, f"{cue}, {entity.kind}"]


def _ends_phrase(after: int, parsed: ParsedDocument) -> bool:
    """As in "born in Tesmark in 1950", and not in "in Tesmark's win" or "the Quill affair"."""
    gap = parsed.gap(after - 1)
    if gap != " ":
        return gap[0] not in "'’-" and gap != "."  # nor in "Lantern.com"
    return common_words().get(parsed.words[after], PHRASE_ENDS) < PHRASE_ENDS or parsed.words[after].isdigit()


def _called(target: Target, use: Use, before: str, parsed: ParsedDocument) -> list[str]:
    """By a noun that says what it is: "the state of Averil", "the Lantern river", "Tomas Reed, a plumber"."""
    entity, words, (first, after) = target.entity, parsed.words, use.name[:2]
    if entity.kind == PERSON:
        nouns = [use.name.title]
        if parsed.gap(after - 1) == ", " and words[after] in ("a", "an", "the"):
            nouns += words[after + 1 : after + 4]
        fields = {FIELD[noun] for noun in nouns if noun in FIELD}
        if not fields or not target.fields:
            return []
        return ["another field" if fields.isdisjoint(target.fields) else "own field"]
    named = NOUN_CLASS.get(words[first - 2] if before == "of" else before, "")
    if before == "of" and (CLASS_KIND.get(named) != PLACE or words[first - 2] == "capital"):
        named = ""
    if before == "the" and parsed.gap(after - 1) == " " and NOUN_CLASS.get(words[after]) == "nature":
        return [] if entity.kind == PLACE else ["called otherwise", "before another class"]  # its name goes on
    if not named or not entity.noun_class or is_title(before):
        return []
    return ["called so" if named == entity.noun_class else "called otherwise"]


def set_apart(target: Target, uses: list[Use], parsed: ParsedDocument) -> list[Use]:
    """The uses that cannot be short for another person's name, since they have a title, or are used of no person."""
    if target.entity.person:
        return [use for use in uses if use.name.title]
    return uses if any(parsed.words[use.name.first - 1] in (*LOCATIVES, "the") for use in uses) else []


def note_on(cue: str, use: Use, usage: Usage, parsed: ParsedDocument) -> str:
    first, after = use.name[:2]
    around = parsed.span(max(first - 1, parsed.sentence(first).start), after)
    mention, name = parsed.span(*use.mention[:2]), parsed.span(first, after)
    note = NOTES.get(cue.partition(", ")[0], "")
    return note.format(mention=mention, name=name, phrase=around, bearer=usage.bearer)
