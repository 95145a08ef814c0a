"""What one document says about an entity: its sentences, what each is worth, and the changes that they report."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from ...indexer.formats.times import iso
from ...indexer.records import PLACE, Entity
from ...retrieval.mentions.matcher import Mention
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.vocabulary import CLASS_KIND, NOUN_CLASS
from .grammar import EXPECTED, HAPPENED, SPEECH, SUBJECTS, children, is_negated, phrase, status, when
from .parser import parse
from .predicates import changes

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

VERSION = "4"
SENTENCES = 12  # that are parsed of one document
LONGEST = 700  # characters; what is longer is a table or a list
OPENING = 5  # sentences; further down, what has no date is background
# The entity's part in a sentence.
SUBJECT, CLAUSE, OBJECT, OWNER, SCENE, PASSING = 1.0, 0.8, 0.75, 0.6, 0.5, 0.2
FACT = 0.65  # the weight of a plain sentence whose subject is the entity; a change weighs more

_GOES_ON = re.compile(r"(?:[^,“\"]{1,40}, |But |And )?(?:([Hh]e|[Ss]he)|It|[Tt]he ([\w-]+))\b")
_SMALL = frozenset("a an the and or as at by for in of on to".split())  # in lower case even in a headline in capitals
_AGE = re.compile(r"\d+-year-old")
_QUOTED = re.compile(r"“[^”]*”?|^[^“]*”|\"[^\"]*\"?")
_OPINION = frozenset("i we you my our should must might seem perhaps maybe probably surely really feel think".split())
# A headline drops "is" before a participle or "to": "Quill named director", "Quill to resign".
_CLIPPED = re.compile(r"(?:,[^,]+,)?(?= (?:\w{2,}ed|sworn|found|made|shot|sold|bought|set|dead|to) )")
_NOUN_LIKE = re.compile(r" (name|sack|fire|hire|sign|pick|jail|fine|charge|arrest)s $")  # "Museum names Quill"


class Event(NamedTuple):
    kind: str  # death, appointment, departure, award, acquisition or legal
    value: str
    status: str  # happened, expected or denied
    date: str  # YYYY-MM-DD: the document's day if the sentence gives none, or the first of a month or year


class Statement(NamedTuple):
    text: str
    start: int  # in the parsed document's text
    end: int
    place: int  # among the document's sentences; the headline is 0
    weight: float  # from 0 to 1: how much it is a fact about the entity that a page would want
    negated: bool
    events: list[Event]
    before: str = ""  # the sentence that names the entity, if this one has only "he" or "the company"


class _Sentence(NamedTuple):
    text: str
    start: int
    end: int
    place: int
    simple: str  # as the parser gets it, with one plain word for each mention
    names: dict[int, str]  # the mentions as written, by their offsets in `simple`


def statements(documents: Sequence[tuple[ParsedDocument, Sequence[Mention]]], entity: Entity) -> list[list[Statement]]:
    """For each document, the first sentences that name the entity or go on about it."""
    chosen = [list(islice(_sentences(parsed, mentions, entity), SENTENCES)) for parsed, mentions in documents]
    trees = iter(parse([each.simple for sentences in chosen for each in sentences]))
    return [
        _read([(each, next(trees)) for each in sentences], entity, date.fromisoformat(iso(parsed.document.time)[:10]))
        for (parsed, _), sentences in zip(documents, chosen, strict=True)
    ]


def _sentences(parsed: ParsedDocument, mentions: Sequence[Mention], entity: Entity) -> Iterator[_Sentence]:
    waiting, last = sorted(mentions, key=lambda mention: -mention.start), -2
    for place, (start, end) in enumerate(pairwise([0, *parsed.sentence_starts, len(parsed.text)])):
        own: list[Mention] = []
        while waiting and waiting[-1].start < end:
            own.append(waiting.pop())
        if (own or place == last + 1) and end - start <= LONGEST:
            text = " ".join(parsed.text[start:end].split())
            if own or _goes_on(text, entity):
                last = place
                yield _Sentence(text, start, end, place, *_simplified(parsed, start, end, own, entity))


def _goes_on(text: str, entity: Entity) -> bool:
    """Whether it opens with a word that can stand for the entity."""
    if not (opening := _GOES_ON.match(text)):
        return False
    personal, noun = opening.groups()
    return _describes(noun, entity) if noun else bool(personal) == bool(entity.person)


def _simplified(
    parsed: ParsedDocument, start: int, end: int, mentions: list[Mention], entity: Entity
) -> tuple[str, dict[int, str]]:
    """The parser stumbles over rare names and over headlines, so it gets a common name and a whole sentence."""
    text, names, headline = "", {}, start < parsed.body_start
    whole = parsed.text[start:end].rstrip()
    capitals = headline and not any(word.islower() and word not in _SMALL for word in whole.split())

    def plain(piece: str) -> str:
        return (
            re.sub(r"\s+", " ", piece.lower() if capitals else piece).replace("’", "'").replace("re-elect", "reelect")
        )

    for mention in mentions:
        if mention.start >= start:
            text = (text + plain(parsed.text[start : mention.start])).lstrip()
            if headline and not names:
                text = _NOUN_LIKE.sub(lambda found: f" has {found[1].removesuffix('e')}ed ", text)
            names[len(text)] = parsed.text[mention.start : mention.end]
            text += "Johnson" if entity.person else "Britain" if entity.kind == PLACE else "Microsoft"
            start = mention.end
    rest = plain(parsed.text[start:end]).rstrip()
    if names and (clipped := _CLIPPED.match(rest + " ")):
        standfirst = whole[-1].isalnum() and re.match(r" (?:to|\w+ (?:as|to|for|after|over)) ", rest[clipped.end() :])
        if headline or (standfirst and len(text.split()) < 8):
            rest = f"{clipped[0]} is{rest[clipped.end() :]}"
    return text + rest + ("." if whole[-1:].isalnum() else ""), names


def _describes(noun: str, entity: Entity) -> bool:
    """Whether "the" and this noun can stand for the entity."""
    if entity.person:
        return noun in entity.roles or bool(_AGE.fullmatch(noun))
    its_class = NOUN_CLASS.get(noun, "")
    return its_class == entity.noun_class if entity.noun_class else CLASS_KIND.get(its_class) == entity.kind


def _read(sentences: list[tuple[_Sentence, Doc]], entity: Entity, today: date) -> list[Statement]:
    found: list[Statement] = []
    named, about, obituary = "", -2, False  # `about` is the place of the last sentence whose subject was the entity
    for sentence, tree in sentences:
        own = _references(tree, sentence, entity, about == sentence.place - 1)
        if not own:
            continue
        part = max(_part(tree[at], entity) for at in own)
        root = max(tree.sents, key=len).root
        events = list(_events(tree, sentence, own, entity, today, sentence.place < OPENING and not obituary))
        if any(each.kind == "death" and each.status == HAPPENED for each in events):
            obituary = True  # the rest of its story is a life's
            events = [each for each in events if each.kind == "death" or each.date != today.isoformat()]
        negated = is_negated(root) or any(map(is_negated, children(root, "ccomp", "xcomp")))
        weight = _weight(root, sentence.text, part, events, today)
        found.append(Statement(*sentence[:4], weight, negated, events, "" if sentence.names else named))
        named = sentence.text if sentence.names else named
        about = sentence.place if part == SUBJECT else about
    return found


def _references(tree: Doc, sentence: _Sentence, entity: Entity, topic: bool) -> set[int]:
    """The tokens that stand for the entity. A pronoun means the last subject; `topic` is whether that is the entity."""
    own: set[int] = set()
    for word in tree:
        related = (each for noun in children(word, "appos") for each in noun.subtree if each.dep_ != "poss")
        # In "Quill, the daughter of Mara Quill", the first is somebody else.
        if word.idx in sentence.names and not any(each.idx in sentence.names for each in related):
            own.add(word.i)
            if word.dep_ == "appos" and word.head.pos_ == "NOUN":  # "its chair, Mara Quill"
                own.add(word.head.i)
            if word.dep_ == "conj" and word.head.dep_ in (*SUBJECTS, "dobj") and children(word.head, "cc"):
                own.add(word.head.i)  # "Ann Lee and Mara Quill"
    for word in tree:
        subject = word.dep_ in SUBJECTS and word.tag_ not in ("WP", "WDT")
        if entity.person:
            pronoun = word.lower_ in ("he", "she", "his") or (word.lower_ == "her" and word.dep_ == "poss")
        else:  # not "it rained" or "it is clear that"
            pronoun = word.lower_ == "it" and subject and (word.head.lemma_ in SPEECH or bool(own))
        noun = "".join(each.text for each in phrase(word)) if subject and word.left_edge.lower_ == "the" else ""
        if topic and (pronoun or (noun and _describes(noun, entity))):
            own.add(word.i)
        elif subject and word.dep_ != "expl" and word.head.dep_ != "relcl":
            topic = word.i in own or any(each.i in own for each in children(word, "appos"))
    return own


def _part(word: Token, entity: Entity) -> float:
    head = word.head
    if word.dep_ in SUBJECTS:
        main = head.dep_ == "ROOT" or (head.dep_ == "ccomp" and head.head.lemma_ in SPEECH and head.i < head.head.i)
        return SUBJECT if main else CLAUSE
    if word.dep_ == "ROOT":
        return OWNER
    if word.dep_ in ("dobj", "dative", "attr") or head.dep_ == "agent":
        return OBJECT if head.dep_ in ("ROOT", "ccomp", "agent") else SCENE
    owned = head.head if word.dep_ == "pobj" else head
    somebody = NOUN_CLASS.get(owned.lemma_.lower()) == "person" or children(owned, "appos") or owned.pos_ == "PROPN"
    if word.dep_ in ("poss", "compound", "pobj") and owned.dep_ in SUBJECTS and not somebody:
        return OWNER if word.dep_ == "poss" or not entity.person else PASSING
    if word.dep_ == "pobj" and owned.dep_ == "ROOT" and (entity.kind == PLACE or head.lower_ in ("to", "against")):
        return SCENE
    return CLAUSE if children(word, "relcl") else PASSING


def _events(tree: Doc, sentence: _Sentence, own: set[int], entity: Entity, today: date, news: bool) -> Iterator[Event]:
    quoted = [range(*found.span()) for found in _QUOTED.finditer(sentence.simple)]
    seen = set()
    for word in tree:
        for kind, words in changes(word, own, entity):
            state, day = status(word), when(word, today)
            if word.lemma_ == "nominate" and state == HAPPENED:
                state = EXPECTED
            if state == HAPPENED and not day and not _is_recent(word, kind, today, news):
                continue
            if kind not in seen and not any(word.idx in span for span in quoted):
                seen.add(kind)
                yield Event(kind, _written(words, word, sentence), state, (day or today).isoformat())


def _written(words: list[Token], predicate: Token, sentence: _Sentence) -> str:
    """A value as the sentence has it, but with "indicted" for "indicts"."""
    text, places = "", {each.i for each in words}
    for word in words:
        if word == predicate and word.tag_ in ("VB", "VBP", "VBZ", "VBG"):
            text += {"find": "found", "acquit": "acquitted"}.get(word.lemma_, word.lemma_.removesuffix("e") + "ed")
        else:
            text += sentence.names.get(word.idx, word.text)
        text += word.whitespace_ if word.i + 1 in places else " "
    return text.strip()


def _is_recent(word: Token, kind: str, today: date, news: bool) -> bool:
    """Without a date, "has resigned" is news anywhere, "won" in the opening only, "who won" nowhere."""
    helpers = {each.lower_ for each in children(word, "aux")}
    aside = any(each.dep_ in ("relcl", "acl") and "to" not in helpers for each in (word, *word.ancestors))
    earlier = any(each.lower_ in ("previously", "twice", "already", "times") for each in word.children)
    dated = [when(each, today) for each in children(word, "advcl")]  # "Having joined in 2019, she won"
    if helpers & {"has", "have"} and kind == "death":  # even "Quill, who has died"
        return True
    if aside or earlier or helpers & {"had", "having"} or any(day and day.year < today.year for day in dated):
        return False
    return news or (bool(helpers & {"has", "have"}) and kind == "departure")


def _weight(root: Token, text: str, part: float, events: list[Event], today: date) -> float:
    unquoted = _QUOTED.sub(" ", text)
    if len(unquoted) < len(text) / 2 or text.endswith("?"):
        return 0.1 * part
    if any(each.status == HAPPENED and each.date[:4] == str(today.year) for each in events):
        return 1.0
    weight = FACT * (max(part, CLAUSE) if events else part)
    if any(word.lemma_.lower() in _OPINION and word.text in unquoted for word in root.doc):
        weight *= 0.4
    elif root.lemma_ in SPEECH - {"announce", "confirm", "report"} and root.i < len(root.doc) - 4:
        weight *= 0.6  # "…, police said" is a report like any other
    elif status(root) == EXPECTED or root.lemma_ == "be":
        weight *= 0.8
    if any(word.like_num for word in root.doc):
        weight *= 1.15
    elif len(root.doc) < 8 and not events:  # it only links the sentences around it
        weight *= 0.8
    if (day := when(root, today)) and day.year < today.year:  # background, though the page may lack it
        weight *= 0.7
    return weight
