"""From one document's uses of an entity's forms to a link, and to what the document shows about each form."""

import re
from typing import NamedTuple

from ...indexer.formats.times import HOUR
from ...indexer.records import Variant
from ...indexer.text.tokenizer import name_key
from ..mentions.matcher import Mention
from ..mentions.parsed_document import ParsedDocument
from ..mentions.spotter import Usage, Use, own_uses
from ..mentions.target import CONTESTED, DEFINED, UNPROVED, USUAL, Target, is_proposed
from .bearer import DOUBTFUL, NAMESAKE, Bearer, Weighed, running, weigh
from .cues import set_apart
from .profile import Profile
from .samples import BOTH, CLEAR, FULL, LOWER, OPEN, OTHER, WITHIN, Observed, chance

HOPELESS = -3.0  # log odds
AGAINST = -1.0  # log odds from which the words beside a short name say that it is something else
PROVED = 0.5  # the identity that one document must give a proposed form, which the stream has not borne out
WELL, BORNE_OUT = 1.5, 0.4  # or the log odds that its context must add, and the identity that it then gets
# What it says of a proposed form to stand without the full name. An article has room for that, and for words that fit.
IN_HEADLINE, IN_ARTICLE = 0.8, -0.6
ARTICLE = 100  # words
NEAR = 0.1  # a proposed form with less identity is not even listed as set aside
UNFITTING = "little in it fits what is known of the entity"
_DEFINED = re.compile(r"(?:'s|’s)?(?:, | ?[(<\[]\"?)((?:[A-Z]\.?){2,7}|[A-Z][a-z]{2,5}(?=\)))(?=\"?[),>\]])")


class Link(NamedTuple):
    target: Target
    mentions: list[Mention]
    identity: float = 1.0
    note: str = ""  # why it is in doubt
    aside: bool = False  # the words are there, but as no name of this entity's, so the pair is no hit
    profile: Profile | None = None

    @property
    def namesake(self) -> bool:
        return self.identity < NAMESAKE

    @property
    def doubtful(self) -> bool:
        return NAMESAKE <= self.identity < DOUBTFUL


class Claimant(NamedTuple):
    """A form that may make the document the entity's."""

    odds: float  # before the context
    place: int
    weighed: Weighed
    full: bool
    by_name: float  # the part of the odds that is the form's own
    usual: bool


def not_alone(target: Target, form: Variant, usage: Usage) -> str:
    """How a document has a form that it leaves nothing to judge of, if that is worth a place in the sample."""
    if target.entity.person or not is_proposed(form):
        return OTHER if usage.bearer else ""
    return LOWER if all(use.ruled_out for use in usage.uses) else WITHIN


def is_hopeless(bearer: Bearer, place: int, usage: Usage, standing: str, parsed: ParsedDocument) -> bool:
    """Whether no context could bring a person's short name back, so that none need be worked out."""
    if not bearer.target.entity.person or not bearer.target.forms[place].weak or usage.titled:
        return False
    return bearer.odds_of_name(place, standing, parsed) <= HOPELESS


class Sighting:
    """One entity's forms in one document."""

    def __init__(self, bearer: Bearer, usages: dict[int, Usage], parsed: ParsedDocument) -> None:
        self.bearer, self.target, self.usages, self.parsed = bearer, bearer.target, usages, parsed
        self.uses = own_uses(self.target, usages, parsed)
        if 0 not in usages and any(use.mention.name == 0 for use, _ in self.uses):  # the title, spelt otherwise
            self.usages = usages | {0: Usage([], open=True)}
        self.full: dict[int, list[Use]] = {}  # by the form's place
        self.short: dict[int, list[Use]] = {}
        self.weighed: list[str] = []  # the forms whose standing has made a difference
        for use, full in self.uses:
            if not use.ruled_out:
                # A name of one word is no surer than a surname, where a person in the text bears it too.
                sure = full and not (use.mention.after - use.mention.first == 1 and self._is_anothers(use.mention.name))
                (self.full if sure else self.short).setdefault(use.mention.name, []).append(use)

    def _is_anothers(self, place: int) -> bool:
        bearer = self.usages[place].bearer
        return bool(bearer) and not self.target.words.issuperset(name_key(bearer).split())

    def claimant(self, place: int, uses: list[Use], standing: str, full: bool) -> Claimant:
        # A surname after the given name counts as the title does.
        own = 0 if full and self.target.forms[place].weak else place
        whole = full and uses[0].mention.after - uses[0].mention.first > 1 and not self.bearer.shared
        weighed = self.bearer.best_use(uses, self.usages[place], self.parsed, whole)
        by_name = self.bearer.odds_of_name(own, standing, self.parsed)
        return Claimant(by_name + weighed.odds, place, weighed, full, by_name, standing == USUAL)

    def open_uses(self, place: int, standing: str) -> list[Use]:
        """The uses of a short form that the document leaves to be judged."""
        form, uses = self.target.forms[place], self.short.get(place, [])
        if form.origin == DEFINED and standing != USUAL:
            return []
        if not self.full and self._is_anothers(place) and (self.target.entity.person or standing != USUAL):
            uses = set_apart(self.target, uses, self.parsed)  # the rest are short for that other name
        if not is_proposed(form) or (form.adjective and standing == USUAL):
            return uses
        if standing == CONTESTED and self.parsed.vocabulary.isdisjoint(self.target.rest_of_name(form)):
            return []
        return [use for use in uses if use.alone or (standing == USUAL and use.name.first == use.mention.first)]

    def claimants(self, hindsight: bool) -> tuple[list[Claimant], list[Mention]]:
        """The forms that count, the best first, and their mentions."""
        target, hour = self.target, self.parsed.document.time // HOUR
        claimants, uses = list[Claimant](), list[Use]()
        for place, own in self.full.items():
            form = target.forms[0 if target.forms[place].weak else place]
            standing = target.standing(form, hour, hindsight)
            self.weighed.append(form.name)
            # A name that nobody else is known to bear needs no help, and a person's is shared however usual it is.
            if standing == USUAL and (target.entity.person or not self.bearer.shared):
                standing = UNPROVED
            claimants.append(self.claimant(place, own, standing, True))
            uses += own
        unproved: dict[int, list[Use]] = {}
        for place, own in self.short.items():
            form = target.forms[place]
            if self.full and not is_proposed(form):  # the full name has settled it
                uses += own
                if target.entity.person:
                    continue
            standing = target.standing(form, hour, hindsight)
            self.weighed.append(form.name)
            if own := self.open_uses(place, standing):
                claimant = self.claimant(place, own, standing, False)
                claimants.append(claimant)
                if not is_proposed(form):
                    uses += [] if self.full else own
                elif standing == USUAL or (self.full and standing == UNPROVED and claimant.weighed.odds > AGAINST):
                    uses += own
                else:
                    unproved[place] = own
        claimants.sort(key=lambda each: (each.place in unproved, -each.odds))
        uses += unproved.get(claimants[0].place, []) if claimants else []
        return claimants, sorted(use.mention for use in uses)

    def link(self, hindsight: bool = True) -> Link | None:
        """None if nothing here comes near a name of the entity."""
        bearer, target, parsed = self.bearer, self.target, self.parsed
        claimants, mentions = self.claimants(hindsight)
        if not claimants:
            return self._ruled_out()
        best, entity = claimants[0], target.entity
        usage, use = self.usages[best.place], best.weighed.use
        several = use.mention.after - use.mention.first > 1
        if best.full and several and not (entity.person or bearer.shared or entity.rivals or bearer.examples):
            return Link(target, mentions, profile=bearer.profile)
        odds, fit, note = best.odds, 0.0, ""
        if best.full or best.by_name > HOPELESS or usage.titled or not entity.person:
            fit = weigh(bearer.context_cues(mentions, parsed))
            lost, note = bearer.against_rivals(mentions, parsed.span(*use.mention[:2]), parsed)
            gained, like = bearer.by_examples(mentions, best.by_name, parsed)
            odds, note = odds + fit - lost + gained, like or note
        identity, form = chance(odds), target.forms[best.place]
        proposed, name = is_proposed(form), parsed.span(*use.mention[:2])
        if not (best.full or best.usual or self._is_proved(form, identity)):
            if proposed and self._is_borne_out(form, fit):
                identity = BORNE_OUT
            elif proposed and identity < NEAR:
                return self._ruled_out()
            else:
                note = f"“{name}” has not been shown to be a name of the entity" if proposed else note
                note = note or f"“{name}” alone, in an article that never gives the full name"
                return Link(target, mentions, min(identity, 0.2), note, aside=True)
        if identity >= DOUBTFUL:
            return Link(target, mentions, identity, profile=bearer.profile)
        shared = f"others bear the name “{name}” too"
        note = note or bearer.objection(best.weighed, usage, parsed) or (UNFITTING if fit < -0.5 else shared)
        # Every other bearer of a surname would be a garbage hit.
        aside = identity < NAMESAKE and not best.full and (entity.person or proposed)
        return Link(target, mentions, identity, note, aside, bearer.profile)

    def _is_proved(self, form: Variant, identity: float) -> bool:
        """Whether one document is enough for a short form that the stream has not made usual."""
        in_doubt = is_proposed(form) or (self.target.entity.person and len(self.parsed) >= ARTICLE)
        return identity >= PROVED or not in_doubt

    def _is_borne_out(self, form: Variant, fit: float) -> bool:
        """Whether an article has most of the name's other words, and fits: "Keldria" in a report on women's cricket."""
        rest = self.target.rest_of_name(form)
        return fit >= WELL and len(self.parsed) >= ARTICLE and len(rest & self.parsed.vocabulary) > len(rest) / 2

    def _ruled_out(self) -> Link | None:
        uses = [use for use, _ in self.uses if not is_proposed(self.target.forms[use.mention.name])]
        if not uses:
            return None
        short = next((use for use in uses if not use.ruled_out), None)
        note = uses[0].ruled_out
        if short:
            note = f"“{self.parsed.span(*short.mention[:2])}” is short for “{self.usages[short.mention.name].bearer}”"
        return Link(self.target, [use.mention for use in uses], 0.0, note, aside=True)

    def observe(self, place: int) -> Observed | None:
        """What the document shows about one form. It must not depend on any standing, which rests on it."""
        (id, time), form, parsed = self.parsed.document[:2], self.target.forms[place], self.parsed
        if place in self.full and not form.weak:
            how = OPEN if self.bearer.shared or " " not in form.name else FULL
            detail = parsed.version if self.target.entity.person else self._acronym(self.full[place])
            return Observed(time, id, how, self._evidence(place, self.full[place], True), detail)
        if uses := self.open_uses(place, UNPROVED):
            if not self.full:
                return Observed(time, id, OPEN, self._evidence(place, uses, False), parsed.version)
            fits = self.bearer.best_use(uses, self.usages[place], parsed).odds > AGAINST
            return Observed(time, id, BOTH, self._of_full_name() if fits else -CLEAR)
        if not is_proposed(form) and self.full:
            # A person's short name in lower case is matched only for another entity's sake, so it must teach nothing.
            if self.target.entity.person and all(use.ruled_out for use in self.usages[place].uses):
                return None
            return Observed(time, id, FULL, self._of_full_name())
        outside = any(use.mention.name == place for use, _ in self.uses)  # and not only within its own full name
        return (
            Observed(time, id, how) if outside and (how := not_alone(self.target, form, self.usages[place])) else None
        )

    def _of_full_name(self) -> float:
        if not self.bearer.shared:
            return CLEAR
        return max(self._evidence(place, uses, True) for place, uses in self.full.items())

    def _evidence(self, place: int, uses: list[Use], full: bool) -> float:
        """The log odds that the words beside the uses and their context add."""
        mentions, bearer, parsed = [use.mention for use in uses], self.bearer, self.parsed
        if full and mentions[0].after - mentions[0].first > 1 and not bearer.shared:
            return CLEAR
        odds = bearer.best_use(uses, self.usages[place], parsed).odds + weigh(bearer.context_cues(mentions, parsed))
        odds -= bearer.against_rivals(mentions, self.target.forms[place].name, parsed)[0]
        if is_proposed(self.target.forms[place]) and not self.target.entity.person:
            odds += IN_HEADLINE + (IN_ARTICLE - IN_HEADLINE) * running(parsed)
        return round(min(max(odds, -CLEAR), CLEAR), 1)

    def _acronym(self, uses: list[Use]) -> str:
        """The letters that follow the full name in brackets, if they come from it in order."""
        for first, after, start, end, _ in (use.mention for use in uses):
            if after - first > 1 and (defined := _DEFINED.match(self.parsed.text, end)):
                letters = name_key(defined[1]).replace(" ", "")
                rest = iter(name := name_key(self.parsed.text[start:end]))
                if letters[0] == name[0] and all(letter in rest for letter in letters):
                    return defined[1]
        return ""
