"""The verbs and nouns that report a change, each with the role that the entity must have in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...indexer.records import PLACE, Entity
from ...retrieval.mentions.vocabulary import NOUN_CLASS, is_title
from .grammar import agents, children, is_passive, objects_of, patients, phrase, subjects

if TYPE_CHECKING:
    from spacy.tokens import Token

    Value = list[Token] | None  # None: the complement that makes it a change is missing

_POSTS = frozenset("job post role seat office position power board cabinet leadership presidency head boss mp".split())
_PRIZES = frozenset(
    """award prize medal title championship cup trophy crown contest tournament league open mvp champion oscar
    knighthood final prix slam marathon winner laureate derby series""".split()
)
_TERMS = frozenset("deal contract loan transfer consent years season seasons summer".split())
_GROUPS = ("company", "team", "band", "body", "party")


def _is_post(noun: Token) -> bool:
    """Not "the first golfer to win" or "its oldest coach", which are records."""
    record = any(each.tag_ == "JJS" for each in noun.children) or (children(noun, "relcl") and _has(noun, "first"))
    if record or noun.pos_ not in ("NOUN", "PROPN") or noun.lower_ in ("candidate", "nominee"):
        return False
    return is_title(noun.lower_) or noun.lower_ in _POSTS


def _has(word: Token, *dependants: str) -> bool:
    return any(each.lower_ in dependants for each in word.children)


def _is_group(noun: Token) -> bool:
    return NOUN_CLASS.get(noun.lower_) in _GROUPS or (noun.pos_ == "PROPN" and noun.text[0].isupper())


def _is_prize(noun: Token) -> bool:
    whose = objects_of(noun, "of")
    if any(each.lower_ in ("semi", "quarter") for each in phrase(noun)) or any(map(_is_post, whose)):
        return False
    named = noun.head.lemma_ == "win" and noun.pos_ == "PROPN" and _has(noun, "the")  # "won the Booker"
    return named or noun.lemma_.lower() in _PRIZES or any(each.lower_ in ("year", "season") for each in whose)


def _complements(verb: Token, *prepositions: str) -> list[Token]:
    """The parser hangs "as chair" on the verb or on its object."""
    direct = children(verb, "oprd", "attr", "dobj", "xcomp", "ccomp")
    linked = [noun for each in (verb, *direct) for noun in objects_of(each, *prepositions)]
    return linked + direct + [noun for each in direct if each.lemma_ == "be" for noun in children(each, "attr")]


def _first(nouns: list[Token], fits: Callable[[Token], bool]) -> Value:
    return next((phrase(noun) for noun in nouns if fits(noun)), None)


def _nothing(verb: Token) -> Value:
    return []


def _literally(verb: Token) -> Value:
    """Not "died down" or "died laughing"."""
    return None if children(verb, "prt", "xcomp") else []


def _dead(verb: Token) -> Value:
    said = [each.lower_ for each in children(verb, "acomp", "oprd", "advmod", "prt", "ccomp")]
    return [] if ("away" if verb.lemma_ == "pass" else "dead") in said else None


def _post(verb: Token) -> Value:
    return _first(_complements(verb, "as", "to", "from"), _is_post)


def _as_post(verb: Token) -> Value:
    return _first([noun for each in (verb, *children(verb, "dobj")) for noun in objects_of(each, "as")], _is_post)


def _any_post(verb: Token) -> Value:
    return _post(verb) or []


def _won_post(verb: Token) -> Value:
    return _first(children(verb, "dobj"), lambda noun: noun.lower_ in (*_POSTS, "election", "byelection"))


def _held_post(verb: Token) -> Value:
    return _first(children(verb, "dobj"), lambda noun: noun.lower_ in _POSTS)


def _employer(verb: Token) -> Value:
    """Not "joined Ann Lee on stage" or "left Paris": the name must be known as a group's, or a post must follow."""
    named = children(verb, "dobj") + objects_of(verb, "for", "with")
    hired = _as_post(verb) or objects_of(verb, "from") or any(each.lower_ in _TERMS for each in verb.subtree)
    hired = hired or (verb.head.lemma_ in ("announce", "confirm") and verb.head.i < verb.i)
    if any(children(each, "ccomp", "oprd") for each in (verb, *named)):  # "left Leeds stunned"
        return None
    return _first(named, lambda noun: NOUN_CLASS.get(noun.lower_) in _GROUPS or bool(hired and _is_group(noun)))


def _left(verb: Token) -> Value:
    return _as_post(verb) or _held_post(verb) or _employer(verb)


def _resigned(verb: Token) -> Value:
    """Not "resigned to defeat" or "quit smoking"."""
    if (
        is_passive(verb)
        or children(verb, "xcomp")
        or (verb.lemma_ == "retire" and objects_of(verb, "with", "on", "to"))
    ):
        return None
    named = _first(children(verb, "dobj") + objects_of(verb, "from"), _is_group)
    return _post(verb) or named or (None if children(verb, "dobj") else [])


def _stepped_down(verb: Token) -> Value:
    if not _has(verb, "down", "aside"):
        return None
    return _post(verb) or _first(objects_of(verb, "from", "at"), _is_group) or []


def _took_over(verb: Token) -> Value:
    if verb.lemma_ == "succeed":
        return [] if any(each.pos_ == "PROPN" for each in patients(verb)) else None
    if _has(verb, "over") and not children(verb, "dobj"):
        return _first(objects_of(verb, "at"), _is_group) or []
    return _held_post(verb) if _has(verb, "over", "up", "on") or verb.lemma_ == "assume" else None


def _returned(verb: Token) -> Value:
    return _first(objects_of(verb, "to"), lambda noun: noun.lower_ in ("job", "post", "role", "cabinet", "power"))


def _signer(verb: Token) -> Value:
    return _first(agents(verb), _is_group)


def _holders(adjective: Token) -> list[Token]:
    """Who is meant by "the new chair": "the new chair, Quill", "new chair Quill", "Quill is the new chair"."""
    noun = adjective.head
    if noun.dep_ == "attr":
        return subjects(noun.head)
    return [noun, noun.head] if noun.dep_ in ("appos", "compound", "nmod") else [noun]


def _new_post(adjective: Token) -> Value:
    noun = adjective.head
    return _first([noun], _is_post) or title_of(noun) or None if adjective.text == "new" else None


def title_of(name: Token) -> list[Token]:
    """The post that stands beside a name: "coach Quill", "its chair, Quill"."""
    beside = [name, *children(name, "compound", "nmod", "appos"), *([name.head] if name.dep_ == "appos" else [])]
    return _first([each for each in beside if not _has(each, "former", "ex")], _is_post) or []


def _penalty(verb: Token) -> Value:
    nouns = children(verb, "dobj")
    served = any(each.lower_ in ("prison", "jail") for noun in (verb, *nouns) for each in objects_of(noun, "in"))
    return _first(nouns, lambda noun: served or noun.lemma_ in ("sentence", "fine"))


def _sacked(verb: Token) -> Value:
    return None if children(verb, "prt") else _any_post(verb)


def _prize(verb: Token) -> Value:
    nouns = _complements(verb, "with", "as") if is_passive(verb) else children(verb, "dobj", "attr", "oprd")
    nouns += objects_of(verb, "at", "in") if verb.lemma_ == "triumph" else []
    prizes = [each for noun in nouns if noun.lemma_ == "winner" for each in objects_of(noun, "of")]
    return _first(prizes + nouns, _is_prize)


def _given(verb: Token) -> Value:
    return _first(children(verb, *("nsubj", "nsubjpass", "dobj")), _is_prize)


def _bought(verb: Token) -> Value:
    if verb.lemma_ == "take" and not _has(verb, "over"):
        return None
    return _first(patients(verb) + objects_of(verb, "with"), _is_group)


def _buyer(verb: Token) -> Value:
    if _bought(verb) is None:
        return None
    return _first(objects_of(verb, "to") if verb.lemma_ == "sell" else agents(verb), _is_group)


def _ruling(verb: Token) -> Value:
    """The verb with what it was for: "jailed for eight years"."""
    linked = objects_of(verb, "for", "to", "with", "of", "over")
    guilty = [each for each in verb.doc[verb.i : verb.i + 4] if each.lower_ in ("guilty", "liable")]
    linked += [noun for each in guilty for noun in objects_of(each, "of", "to", "for")]
    if guilty and guilty[0].nbor(-1).lower_ == "not":
        guilty.insert(0, guilty[0].nbor(-1))
    if verb.lemma_ == "clear" and not objects_of(verb, "of"):
        return None
    if verb.lemma_ in ("plead", "find") and not guilty:
        return None
    if verb.lemma_ == "charge" and (
        children(verb, "prt") or not (objects_of(verb, "with", "over") or is_passive(verb))
    ):
        return None
    if not linked:
        return [verb, *guilty]
    noun = (children(linked[0], "dobj") or linked)[0]
    return [verb, *guilty, *verb.doc[linked[0].head.i : phrase(noun)[-1].i + 1]]


def _parties(noun: Token) -> list[Token]:
    """Of a takeover: "Acme agreed a takeover by Dunmore"."""
    verb = noun.head.head if noun.dep_ == "pobj" else noun.head
    agreeing = subjects(verb) if verb.lemma_ in ("agree", "complete", "accept", "reject") else []
    return _owners(noun) + objects_of(noun, "by") + agreeing


def _defendants(noun: Token) -> list[Token]:
    facing = subjects(noun.head) if noun.head.lemma_ == "face" and noun.dep_ == "dobj" else []
    return objects_of(noun, "against") + objects_of(noun.head, "against") + facing


def _winners(verb: Token) -> list[Token]:
    """A work wins for its maker: "Quill's novel", "a film directed by Quill"."""
    named = agents(verb) + (objects_of(verb, "to") if verb.lemma_ == "go" else [])
    works = [each for each in named if each.pos_ == "PROPN" or each.lower_ in ("novel", "book", "film", "portrait")]
    made = [each for work in works for each in (work, *children(work, "acl"))]
    return named + [who for each in made for who in children(each, "poss") + objects_of(each, "by")]


def _champions(verb: Token) -> Value:
    """To be champions is news only with "again" or "for the first time"."""
    anew = any(each.lower_ in ("again", "time") for each in verb.doc[verb.i : verb.i + 10])
    return _first(children(verb, "attr"), lambda noun: anew and noun.lower_ in ("champion", "champions"))


def _final(verb: Token) -> Value:
    finals = [each for noun in (verb, *children(verb, "dobj")) for each in objects_of(noun, "in")]
    return _first(finals, lambda noun: noun.lower_ == "final" and _is_prize(noun) and len(phrase(noun)) > 1)


def _parted(verb: Token) -> list[Token]:
    sides = [each for noun in (verb, *children(verb, "dobj")) for each in objects_of(noun, "with")]
    return sides + subjects(verb) if _has(verb, "company", "ways") else []


def _owners(noun: Token) -> list[Token]:
    return children(noun, "poss") + objects_of(noun, "of")


def _recipients(verb: Token) -> list[Token]:
    return objects_of(verb, "to") + children(verb, "dative")


class Predicate(NamedTuple):
    kind: str
    lemmas: str
    role: Callable[[Token], list[Token]]
    value: Callable[[Token], Value]


# The first that fits decides.
_TABLE = (
    Predicate("death", "die", subjects, _literally),
    Predicate("death", "be pass", subjects, _dead),
    Predicate("death", "find pronounce shoot", patients, _dead),
    Predicate("death", "kill assassinate murder", patients, _literally),
    Predicate("death", "death assassination", _owners, _nothing),
    Predicate("award", "win claim clinch secure lift retain receive take become earn seal triumph", _winners, _prize),
    Predicate("award", "be", subjects, _champions),
    Predicate("award", "beat defeat", agents, _final),
    Predicate("award", "award name vote crown give present honour announce declare", patients, _prize),
    Predicate("award", "award go give", _recipients, _given),
    Predicate("appointment", "appoint elect reelect swear hire inaugurate reappoint", patients, _any_post),
    Predicate("appointment", "name make vote choose select pick promote install nominate", patients, _post),
    Predicate("appointment", "confirm announce unveil approve", patients, _as_post),
    Predicate("appointment", "become", subjects, _post),
    Predicate("appointment", "replace succeed take return join", agents, _as_post),
    Predicate("appointment", "win", agents, _won_post),
    Predicate("appointment", "join rejoin sign", agents, _employer),
    Predicate("appointment", "take assume succeed", agents, _took_over),
    Predicate("appointment", "return", subjects, _returned),
    Predicate("appointment", "sign recruit", patients, _signer),
    Predicate("appointment", "new", _holders, _new_post),
    Predicate("appointment", "appointment", _owners, _any_post),
    Predicate("departure", "resign quit retire", subjects, _resigned),
    Predicate("departure", "step stand", subjects, _stepped_down),
    Predicate("departure", "leave depart exit", agents, _left),
    Predicate("departure", "lose vacate", agents, _held_post),
    Predicate("departure", "sack fire oust depose topple unseat", patients, _sacked),
    Predicate("departure", "part", _parted, _nothing),
    Predicate("departure", "remove dismiss", patients, _post),
    Predicate("departure", "replace succeed", patients, _as_post),
    Predicate("departure", "resignation departure retirement sacking ouster", _owners, _any_post),
    Predicate("acquisition", "buy acquire purchase take merge", agents, _bought),
    Predicate("acquisition", "buy acquire purchase take sell", patients, _buyer),
    Predicate("acquisition", "takeover acquisition merger", _parties, _nothing),
    Predicate("legal", "lawsuit indictment charge", _defendants, phrase),
    Predicate(
        "legal",
        "arrest charge indict convict sentence jail acquit fine sue pardon impeach find clear",
        patients,
        _ruling,
    ),
    Predicate("legal", "plead", subjects, _ruling),
    Predicate("legal", "give hand receive", subjects, _penalty),
)
_BY_LEMMA = {
    lemma: [each for each in _TABLE if lemma in each.lemmas.split()] for row in _TABLE for lemma in row.lemmas.split()
}


def changes(word: Token, own: set[int], entity: Entity) -> Iterator[tuple[str, list[Token]]]:
    """The kind and value of what this word reports, if the entity, whose tokens are `own`, has the role for it."""
    for kind, _, role, value in _BY_LEMMA.get(word.lemma_.lower(), ()):
        personal = kind in ("death", "appointment", "departure")
        if (personal and not entity.person) or (kind == "acquisition" and (entity.person or entity.kind == PLACE)):
            continue
        who = next((each for each in role(word) if each.i in own), None)
        if (
            who is not None
            and (word.pos_ == "NOUN") == (role in (_owners, _parties, _defendants))
            and (found := value(word)) is not None
        ):
            if role is _parties:
                found = _first([each for each in role(word) if each.i not in own], _is_group) or []
            yield kind, found or (title_of(who) if kind == "departure" else [])
            return
