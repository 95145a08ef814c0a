"""Looking a document's names up: which tracked entities each may stand for, and which the document itself rules out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...indexer.text.tokenizer import name_key
from .matcher import Matcher, Mention, longest
from .names import Name, name_around
from .parsed_document import ParsedDocument
from .target import Target
from .vocabulary import CALENDAR, GENERATIONS, ordinary_words

_ONE_WORD = re.compile("[A-Z][a-z]+")
_BEFORE_DATES = frozenset("in on since until till by from last next this early late mid of".split())


class Use(NamedTuple):
    """One place where a form's words stand."""

    mention: Mention
    name: Name  # the whole name that they are in
    ruled_out: str = ""  # why they are no mention

    @property
    def alone(self) -> bool:
        return self.name[:2] == self.mention[:2]


class Usage(NamedTuple):
    """How a document uses a form, whoever is tracked."""

    uses: list[Use]
    open: bool  # whether some use is neither an ordinary word nor within a person's longer name
    bearer: str = ""  # that longer name, for which the form may then be short
    givens: frozenset[str] = frozenset()  # the other words of all such names
    titled: bool = False  # whether an open use has a title before it


class Spotter:
    def __init__(self, targets: Sequence[Target]) -> None:
        owners: dict[str, list[tuple[Target, int]]] = defaultdict(list)
        for target in targets:
            for place, form in enumerate(target.forms):
                owners[form.name].append((target, place))
        self.names, self._owners = list(owners), list(owners.values())
        # In lower case, a person's name of one word is no mention, and teaches nothing.
        personal = {number for number, own in enumerate(self._owners) if all(each.entity.person for each, _ in own)}
        self._matcher = Matcher(self.names, {number for number in personal if _ONE_WORD.fullmatch(self.names[number])})

    def _by_name(self, parsed: ParsedDocument, any_case: bool = True) -> dict[int, list[Mention]]:
        found: dict[int, list[Mention]] = defaultdict(list)
        for mention in self._matcher.find(parsed, any_case):
            found[mention.name].append(mention)
        return found

    def matches(self, parsed: ParsedDocument) -> dict[Target, list[Mention]]:
        """Where the words of each target's forms stand, however they are used. `name` is the form's place."""
        found: dict[Target, list[Mention]] = defaultdict(list)
        for name, mentions in self._by_name(parsed).items():
            for target, place in self._owners[name]:
                found[target] += (mention._replace(name=place) for mention in mentions)
        return {target: longest(mentions) for target, mentions in found.items()}

    def spot(self, parsed: ParsedDocument, any_case: bool = True) -> dict[Target, dict[int, Usage]]:
        """For each target, the usage of its forms by their places. A form is read once for all its bearers."""
        found: dict[Target, dict[int, Usage]] = defaultdict(dict)
        for name, mentions in self._by_name(parsed, any_case or not parsed.has_case).items():
            usage = _usage(self.names[name], mentions, parsed)
            for target, place in self._owners[name]:
                found[target][place] = usage
        return found


def _usage(form: str, mentions: list[Mention], parsed: ParsedDocument) -> Usage:
    uses, givens, bearer = list[Use](), list[str](), ""
    is_open = titled = False
    for mention in mentions:
        first, after = mention[:2]
        if not parsed.capitals[first] and _is_ordinary(form, mention, parsed):
            uses.append(Use(mention, Name(first, after), "in lower case"))
        elif after - first == 1 and parsed.words[first] in CALENDAR and _is_date(first, parsed):
            uses.append(Use(mention, Name(first, after), "a date"))
        else:
            uses.append(Use(mention, name := name_around(parsed, first, after)))
            if name.personal and after - first == 1:
                bearer = bearer or parsed.span(name.first, name.after)
                givens += parsed.words[name.first : first] + parsed.words[after : name.after]
            else:
                is_open, titled = True, titled or bool(name.title)
    return Usage(uses, is_open, bearer, frozenset(givens), titled)


def _is_ordinary(form: str, mention: Mention, parsed: ParsedDocument) -> bool:
    """Only a writer who opens a sentence in lower case may have meant the name."""
    first, after, start, end, _ = mention
    if not form[0].isupper() or not parsed.text[start:end].islower():
        return False
    if after - first > 1 and not ordinary_words().issuperset(parsed.words[first:after]):
        return False
    return parsed.has_case


def _is_date(word: int, parsed: ParsedDocument) -> bool:
    before, after = parsed.words[word - 1] if word else "", "".join(parsed.words[word + 1 : word + 2])
    return before in _BEFORE_DATES or before[:1].isdigit() or (after[:1].isdigit() and parsed.gap(word) == " ")


def own_uses(target: Target, usages: dict[int, Usage], parsed: ParsedDocument) -> list[tuple[Use, bool]]:
    """A target's uses in order, each with whether it is a full name. Each mention's `name` is its form's place.

    Where forms overlap, the longest stands.
    """
    uses = [_own_use(target, place, use, parsed) for place, usage in usages.items() for use in usage.uses]
    if len(uses) > 1:
        uses.sort(key=lambda each: (each[0].mention.first, -each[0].mention.after, not each[1], each[0].mention.name))
    kept: list[tuple[Use, bool]] = []
    for use, full in uses:
        if kept and use.mention.first < kept[-1][0].mention.after:
            if not full or kept[-1][1]:
                continue
            kept.pop()
        kept.append((use, full))
    return _outside_others(target, kept, parsed) if target.others else kept


def _own_use(target: Target, place: int, use: Use, parsed: ParsedDocument) -> tuple[Use, bool]:
    (first, after, start, end, _), name, ruled_out = use
    full = not target.forms[place].weak
    if ruled_out:
        return Use(Mention(first, after, start, end, place), name, f"“{parsed.text[start:end]}” is {ruled_out}"), False
    if name.first < first and (given := _given_name(target, name, first, parsed)) is not None:
        first, start, full = given, parsed.offsets[0].item(given), True
    own = parsed.words[name.first : name.after]
    if len(own) > 2 and not full and not target.entity.person and _is_respelled(own, target):
        starts, ends = parsed.offsets
        return Use(Mention(name.first, name.after, starts.item(name.first), ends.item(name.after - 1), 0), name), True
    relative = own[-1] in GENERATIONS and own[-1] not in target.entity.roles
    if (name.personal and after - first == 1 and not target.words.issuperset(own)) or (
        relative and not GENERATIONS.isdisjoint(target.entity.roles)
    ):
        ruled_out = f"part of the name “{parsed.span(name.first, name.after)}”"
    return Use(Mention(first, after, start, end, place), name, ruled_out), full and not ruled_out


def _is_respelled(words: list[str], target: Target) -> bool:
    """Whether they are the title with one word in a longer form: "Automobile Workers" for "Auto Workers"."""
    title = name_key(target.forms[0].name).split()
    if len(title) != len(words):
        return False
    differing = [(own, found) for own, found in zip(title, words, strict=True) if own != found]
    return len(differing) == 1 and len(differing[0][0]) > 3 and differing[0][1].startswith(differing[0][0])


def _given_name(target: Target, name: Name, surname: int, parsed: ParsedDocument) -> int | None:
    """Where the person's given name stands, if only a middle name, an initial or a nickname follows it."""
    words = parsed.words
    if words[surname] in target.given or words[surname] not in target.words:
        return None
    for place in range(name.first, surname):
        if words[place] in target.given:
            has_middle = place + 1 < surname and parsed.gap(place) == " "
            if not (has_middle and target.middles and words[place + 1][0] not in target.middles):
                return place
    return None


def _outside_others(target: Target, uses: list[tuple[Use, bool]], parsed: ParsedDocument) -> list[tuple[Use, bool]]:
    """Rule out the uses within a phrase that the user has excluded, or within a rival's longer name."""
    for other in target.others.find(parsed) if target.others else ():
        phrase = parsed.span(other.first, other.after)
        if other.name < len(target.entity.excluded):
            reason = f"within “{phrase}”, which you have excluded"
        elif parsed.capitals[other.first] and parsed.capitals[other.after - 1] and "," not in phrase:
            reason = f"part of the name “{phrase}”"
        else:  # "an Apple bank account", or two names in a list
            continue
        for at, (use, _) in enumerate(uses):
            if other.first <= use.mention.first and use.mention.after <= other.after:
                uses[at] = use._replace(ruled_out=reason), False
    return uses
