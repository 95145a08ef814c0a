"""Reading a dependency parse: who does what, whether it took place, and when."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Token

HAPPENED, EXPECTED, DENIED = "happened", "expected", "denied"
SUBJECTS = ("nsubj", "nsubjpass")
SPEECH = frozenset("say tell add announce confirm report reveal write state admit hear note explain".split())
_CLAUSES = ("relcl", "advcl", "ccomp", "acl", "parataxis", "pcomp", "appos", "conj")
_DENYING = frozenset("deny refuse reject dismiss rule decline fail resist avoid escape".split())
_ACHIEVING = frozenset(
    "go manage sign force become beat defeat rally hold come survive overcome stop sweep ease".split()
)
_DOUBTING = frozenset("if unless whether until before once should reportedly allegedly almost nearly".split())
_MONTHS: Sequence[str] = "January February March April May June July August September October November December".split()
_WEEKDAYS: Sequence[str] = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_COUNTS = "a two three four five six seven eight nine ten".split()
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365, "season": 365, "summer": 365, "decade": 3652}
_REACH = 12  # tokens; a date further from its verb is as likely that of a noun between them
_MONTH = "|".join(_MONTHS)


def children(word: Token, *relations: str) -> list[Token]:
    return [child for child in word.children if child.dep_ in relations]


def objects_of(word: Token, *prepositions: str) -> list[Token]:
    """What follows these prepositions: "chair" in "resigned as chair"."""
    found = [each for each in children(word, "prep", "agent", "dative") if each.lower_ in prepositions]
    return [noun for each in found for noun in children(each, "pobj", "pcomp")]


def is_passive(verb: Token) -> bool:
    if children(verb, "auxpass", "nsubjpass", "agent"):
        return True
    if verb.tag_ != "VBN" or children(verb, "aux", "dobj"):
        return False
    return is_passive(verb.head) if verb.dep_ == "conj" else verb.dep_ in ("acl", "advcl")


def subjects(verb: Token) -> list[Token]:
    """Its own, or those that it takes from the clause that it hangs on."""
    own = children(verb, *SUBJECTS)
    if verb.dep_ in ("relcl", "acl") and all(each.tag_ in ("WP", "WDT") for each in own):
        holder = verb.head  # "Quill became the first to win", "Quill has a plan to resign"
        through = holder.dep_ == "attr" or (holder.dep_ in ("dobj", "pobj") and verb.dep_ == "acl" and _has_to(verb))
        clause = next((each for each in holder.ancestors if each.pos_ in ("VERB", "AUX")), None)
        return [holder, *(subjects(clause) if through and clause is not None else [])]
    if own or verb.dep_ == "ROOT":
        return own
    if verb.dep_ == "xcomp" and (controllers := children(verb.head, "dobj")) and verb.head.lemma_ not in _ACHIEVING:
        return controllers  # "urged Quill to resign"
    if verb.dep_ in ("xcomp", "advcl") and verb.head.lemma_ == "call":
        return objects_of(verb.head, "on", "for")
    if verb.dep_ in ("conj", "xcomp", "advcl", "acomp", "pcomp", "prep"):
        return subjects(verb.head)
    return []


def patients(verb: Token) -> list[Token]:
    """Those to whom it is done."""
    if is_passive(verb):
        return subjects(verb)
    small_clauses = [each for each in children(verb, "ccomp", "oprd") if each.pos_ in ("NOUN", "PROPN", "ADJ")]
    names = [each for each in children(verb, "npadvmod") if each.pos_ == "PROPN"]  # a slip of the parser's
    return children(verb, "dobj") + names + [who for each in small_clauses for who in children(each, "nsubj")]


def agents(verb: Token) -> list[Token]:
    return objects_of(verb, "by") if is_passive(verb) else subjects(verb)


def phrase(noun: Token) -> list[Token]:
    """The noun with its modifiers and what it is "of", without its article."""
    end = noun.i
    while linked := [each for each in objects_of(noun.doc[end], "of") if each.i > end]:
        end = linked[0].i
    words = list(noun.doc[noun.left_edge.i : end + 1])
    words = words[max((at + 1 for at, each in enumerate(words) if each.text == "," and each.i < noun.i), default=0) :]
    return [each for each in words if each == noun or not _is_padding(each, noun)]


def _is_padding(word: Token, noun: Token) -> bool:
    return word.tag_ in ("PRP$", "``", "''") or (word.i < noun.i and word.lower_ in ("the", "a", "an", "new", "next"))


def _has_to(verb: Token) -> bool:
    return any(each.tag_ == "TO" for each in verb.children)


def is_negated(word: Token) -> bool:
    denials = [each for each in children(word, "neg") if word.doc[each.i : each.i + 2].text.lower() != "not only"]
    return bool(denials) or any(
        each.lower_ == "no" for noun in children(word, "dobj", "attr", *SUBJECTS) for each in children(noun, "det")
    )


def status(word: Token) -> str:
    """A clause reports a fact only if all the clauses above it do."""
    if is_negated(word):
        return DENIED
    own = HAPPENED
    if any(each.tag_ == "MD" or each.lower_ in _DOUBTING for each in children(word, "aux", "mark", "advmod")):
        own = EXPECTED
    head = word.head
    if word.dep_ in ("amod", "attr"):  # "will be the new chair"
        return status(head) if "attr" in (word.dep_, head.dep_) else own
    if word.dep_ == "ROOT":
        return (
            EXPECTED
            if "?" in word.doc[-2:].text or _has_to(word) or (not children(word, *SUBJECTS) and word.tag_ == "VB")
            else own
        )
    if word.dep_ in ("pcomp", "pobj"):
        if head.lower_ in ("after", "following", "since"):
            return own
        return DENIED if head.head.lemma_ in _DENYING or head.lower_ == "without" else EXPECTED
    if word.dep_ == "conj" and not children(word, *SUBJECTS, "aux"):
        return status(head) if own == HAPPENED else own
    if _has_to(word) or word.dep_ in ("ccomp", "xcomp", "dobj") or (word.dep_ == "acl" and children(word, "mark")):
        governor = head.head if head.dep_ in ("dobj", "attr", "acomp") else head
        if governor.lemma_ in _DENYING or status(governor) == DENIED:
            return DENIED
        if _has_to(word):  # "beat them to win the cup" is a result, "flew in to win the cup" a purpose
            result = word.dep_ == "advcl" and word.lemma_ in ("win", "become") and governor.tag_ != "VBG"
            factual = result or governor.lemma_ in _ACHIEVING
        else:  # what stands before its governor is a sentence of its own
            factual = head.lemma_ in SPEECH or head.lemma_ in ("file", "issue", "complete") or word.i < head.i
        return status(governor) if factual and own == HAPPENED else EXPECTED
    return own


def _clause(word: Token) -> Iterator[Token]:
    """Its words, less the subject and other clauses."""
    yield word
    for child in word.children:
        if child.dep_ not in (*_CLAUSES, *SUBJECTS) and child.lower_ not in ("since", "until", "after", "over"):
            yield from _clause(child)


def when(word: Token, today: date) -> date | None:
    """The day that its clause gives, or the first of the month or year."""
    near = [each for each in _clause(word) if each.i < word.i + _REACH or each.lower_.title() in _WEEKDAYS]
    text = " ".join(each.text for each in sorted(near, key=lambda each: each.i))
    year = re.search(r"(?<![$£€] )\b(?:1[89]|20)\d\d\b", text)
    if found := re.search(rf"\b(?:(\d\d?) |(?i:in|on|last|early|late) )({_MONTH})\b(?: (\d\d?)\b)?", text):
        month, day = _MONTHS.index(found[2]) + 1, int(found[1] or found[3] or 1)
        last_year = (month, day) > (today.month, today.day) and status(word) == HAPPENED
        try:
            return date(int(year[0]) if year else today.year - last_year, month, day)
        except ValueError:
            return None
    if year and int(year[0]) < today.year:
        return date(int(year[0]), 1, 1)
    if found := re.search(rf"\b(?:[Ll]ast ({'|'.join(_DAYS)})|(\w+) ({'|'.join(_DAYS)})s? (?:ago|earlier))\b", text):
        count, unit = (found[2] or "a").lower(), found[1] or found[3]
        number = int(count) if count.isdecimal() else _COUNTS.index(count) + 1 if count in _COUNTS else 2
        then = today - timedelta(min(number * _DAYS[unit], today.toordinal() - 1))
        return then.replace(month=1, day=1) if _DAYS[unit] > 30 else then.replace(day=1) if unit == "month" else then
    if found := re.search("|".join(_WEEKDAYS), text):
        back = (today.weekday() - _WEEKDAYS.index(found[0])) % 7
        return today - timedelta(back) if status(word) == HAPPENED else today + timedelta(-back % 7)
    if re.search(r"\b(?:[Yy]esterday|[Ll]ast night)\b", text):
        return today - timedelta(1)
    if re.search(r"\b(?:[Tt]oday|[Tt]his (?:week|month))\b", text):
        return today
    return when(word.head, today) if word.dep_ in ("xcomp", "conj", "dobj") and not children(word, *SUBJECTS) else None
