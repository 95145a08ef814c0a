"""How likely a document's names are this entity's, and not another bearer's.

One logistic model weighs it all: the form, the words beside each mention, the form's standing in the stream, and what
the document shares with the entity's profile. Rivals and rated documents are then compared with the entity.
"""

import json
import math
from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

from ...indexer.formats.times import HOUR
from ...indexer.records import OTHER, PERSON, PLACE, Topic
from ...indexer.text.tokenizer import name_key
from ..entities.describe import describe
from ..entities.proposals import ENDING
from ..mentions.matcher import Mention
from ..mentions.parsed_document import ParsedDocument
from ..mentions.spotter import Spotter, Usage, Use, own_uses
from ..mentions.target import CONTESTED, EXAMPLES, USUAL, Finding, Target, is_proposed
from .cues import Cues, form_cues, note_on, use_cues
from .examples import Example, Examples, example_bag
from .profile import Profile, context_of
from .samples import CLEAR, SURNAMES, Observed, Sample

NAMESAKE = 0.25  # below this identity, a document is about another bearer of the name
DOUBTFUL = 0.6
BRIEF, RUNNING = 10, 300  # words. Between these, a text comes to introduce a name before it shortens it.
RECURRING = 1.4  # log odds for a form that keeps standing alone in the stream of one who follows the entity
SHAPE_COUNTS = 0.35
QUALIFIED = -1.3  # and for a name that its user has had to qualify, whose other bearers the training texts lack
WEIGHED = 4  # of a form's uses in one document

# How far the likeness to earlier documents moves the log odds. These are policies, which no corpus can teach.
GROWTH = 7.0  # for documents that fitted a shared name's bearer
TAUGHT = 16.0  # once a user has rated some garbage
HALF_TRUST = 7  # garbage ratings, for them to count half: people also say garbage of what is merely of no use


@cache
def model() -> dict[str, float]:
    """The weight of each cue, in log odds."""
    weights = json.loads(files(__package__ or "").joinpath("identity.json").read_text())
    shared = (f"form shared name, {kind}" for kind in (PERSON, PLACE, OTHER, "town"))
    return weights | {cue: weights.get(cue, 0.0) + QUALIFIED for cue in shared}


def weigh(cues: Cues) -> float:
    weights = model()
    return sum([weights.get(cue, 0.0) * value for cue, value in cues.items()])


def running(parsed: ParsedDocument) -> float:
    """From 0 for a headline to 1 for an article."""
    return min(max(math.log(len(parsed) / BRIEF), 0) / math.log(RUNNING / BRIEF), 1)


class Weighed(NamedTuple):
    """A use, with the cues of the words beside it."""

    use: Use
    beside: list[str]
    odds: float  # by those cues


class Bearer:
    def __init__(self, target: Target) -> None:
        self.target, self.profile = target, Profile(target.entity)
        self.namesakes: list[Bearer] = []  # tracked entities of the same name
        self.examples: Examples | None = None
        self._odds: dict[tuple[int, str, int], float] = {}
        self._forms: dict[int, Cues] = {}

    @property
    def shared(self) -> bool:
        return self.target.qualified or bool(self.namesakes)

    @cached_property
    def rivals(self) -> dict[str, list[Profile]]:
        """The untracked bearers of each of its names."""
        found: dict[str, list[Profile]] = {}
        tracked = {other.target.entity.title for other in self.namesakes}
        for title, description in self.target.entity.rivals:
            if title not in tracked:
                rival = describe(Topic(title, title, None), description)
                for key in {name_key(variant.name) for variant in rival.variants}:
                    found.setdefault(key, []).append(Profile(rival))
        return found

    def best_use(self, uses: list[Use], usage: Usage, parsed: ParsedDocument, whole: bool = False) -> Weighed:
        """A `whole` name that nobody else is known to bear is doubted only where it is said to be someone else's."""
        weights, weighed = model(), []
        if whole and not self.target.entity.person:
            return Weighed(uses[0], [], 0.0)
        for use in uses[:WEIGHED]:
            beside = use_cues(self.target, use, usage, parsed)
            if whole:
                beside = [cue for cue in beside if cue in ("another field", "another generation")]
            weighed.append(Weighed(use, beside, sum([weights.get(cue, 0.0) for cue in beside])))
        # A text keeps to one sense, so what it calls the name once holds for the other uses too.
        return next((each for each in weighed if "another field" in each.beside), max(weighed, key=lambda x: x.odds))

    def form_cues(self, place: int) -> Cues:
        if place not in self._forms:
            cues = form_cues(self.target, self.target.forms[place], self.shared)
            self._forms[place] = {cue: float(value) for cue, value in cues.items() if value}
        return self._forms[place]

    def new_sample(self, place: int, observed: Iterable[Observed] = ()) -> Sample:
        """It starts from the odds of the form's shape, and from how far its documents' contexts can be trusted."""
        form, cues = self.target.forms[place], dict(self.form_cues(place))
        if is_proposed(form) and ("shape: a known name" in cues or "shape: an adjective" in cues):
            # It keeps coming for its usual bearer's sake, and in the same contexts if that is the entity's town.
            return Sample(form.name, weigh(cues), 0.0, False, observed)
        if self.target.entity.person:
            return Sample(form.name, weigh(cues), CLEAR, True, observed, SURNAMES if form.weak else None)
        if "shape: part has its noun" not in cues or "shape: part drops only its owner" in cues:
            # The sample itself shows whether such words stand alone as a name.
            cues.pop("shape: an ordinary word", None)
            cues.pop("shape: part has its noun", None)
        # Whether a qualified name has other bearers in this stream is what the sample will show.
        odds = max(weigh(cues), 0 if "form shared name" in cues else -math.inf)
        if form.origin != ENDING or (form.adjective and "shape: ending of the first word" not in cues):
            odds += RECURRING
        if is_proposed(form) and odds > 0:  # no shape makes it a name without the documents
            odds *= SHAPE_COUNTS
        return Sample(form.name, odds, CLEAR, False, observed)

    def odds_of_name(self, place: int, standing: str, parsed: ParsedDocument) -> float:
        if not self.target.entity.person:
            return weigh(self.name_cues(place, standing, parsed))
        key = place, standing, min(len(parsed), RUNNING)  # all that a person's depend on
        if key not in self._odds:
            self._odds[key] = weigh(self.name_cues(place, standing, parsed))
        return self._odds[key]

    def name_cues(self, place: int, standing: str, parsed: ParsedDocument) -> Cues:
        """What the form at a place says in a document of this length, wherever it stands."""
        if standing == USUAL:  # the stream has shown more than its shape could
            return {USUAL: 1.0}
        form = self.target.forms[place]
        cues = dict(self.form_cues(place))
        if standing == CONTESTED and not is_proposed(form):
            cues = {}
        if standing == CONTESTED:
            cues[f"{CONTESTED} proposal" if is_proposed(form) else CONTESTED] = 1.0
        if form.weak:
            cues["unintroduced, person" if self.target.entity.person else "unintroduced, other"] = running(parsed)
        if is_proposed(form) and not self.target.entity.person and (rest := self.target.rest_of_name(form)):
            cues["rest of the name"] = len(rest & parsed.vocabulary) / len(rest)
            cues["rest of the name, whole"] = rest <= parsed.vocabulary
        return cues

    def context_cues(self, mentions: list[Mention], parsed: ParsedDocument) -> Cues:
        return self.profile.cues(parsed, context_of(parsed, mentions))

    def against_rivals(self, mentions: list[Mention], name: str, parsed: ParsedDocument) -> tuple[float, str]:
        """The log odds that the entity loses to a known bearer whom the context fits better."""
        rivals = [*(other.profile for other in self.namesakes), *self.rivals.get(name_key(name), ())]
        if not rivals:
            return 0.0, ""
        context = context_of(parsed, mentions)
        fit, title = max((weigh(each.cues(parsed, context)), each.entity.title) for each in rivals)
        own = weigh(self.profile.cues(parsed, context))
        return (fit - own, f"its context fits {title} better") if fit > max(own, 0) else (0.0, "")

    def objection(self, weighed: Weighed, usage: Usage, parsed: ParsedDocument) -> str:
        """What speaks most against the entity among the words beside a use, if anything does."""
        if weighed.odds > -0.5:
            return ""
        return note_on(min(weighed.beside, key=lambda cue: model().get(cue, 0.0)), weighed.use, usage, parsed)

    def study(self, documents: Iterable[tuple[Finding, ParsedDocument]]) -> None:
        """Take the earlier documents that the findings name as examples."""
        spotter, examples = Spotter([self.target]), []
        for (kind, _, hour), parsed in documents:
            for usages in spotter.spot(parsed).values():
                mentions = [use.mention for use, _ in own_uses(self.target, usages, parsed) if not use.ruled_out]
                bag = example_bag(parsed.bag, context_of(parsed, mentions).bag)
                examples.append(Example(hour, bag, kind in ("example", "confirmed"), kind in EXAMPLES[2:]))
        self.examples = Examples(examples)

    def by_examples(self, mentions: list[Mention], by_name: float, parsed: ParsedDocument) -> tuple[float, str]:
        """The log odds that likeness to earlier documents adds."""
        if not self.examples:
            return 0.0, ""
        bag = example_bag(parsed.bag, context_of(parsed, mentions).bag)
        lean, garbage, own = self.examples.likeness(bag, parsed.document.time // HOUR)
        if not garbage:
            return GROWTH * (lean if self.shared else max(lean, 0)) * own / (own + 1), ""
        # The user has shown that others bear the name, so the name itself proves less.
        trust = garbage**2 / (garbage**2 + HALF_TRUST**2)
        note = "it is like documents that you have rated garbage" if lean < 0 else ""
        return trust * (TAUGHT * lean - max(by_name, 0)), note
