"""The sentence that says what happened to an entity, where a story's headline does not. The signs are English."""

import re
from collections.abc import Iterator
from itertools import islice

from ...indexer.records import Document
from ...indexer.store.collection import Collection
from ...indexer.text.splitter import sentences
from ...retrieval.documents import find_documents
from ..stream.hits import Hit
from .comment import is_comment, is_soft
from .story import Story
from .wording import event_of, in_one_word, is_opinion

REPORTS = 5  # of a story, that are read
OPENING, READ = 2, 40  # sentences of a report
SHORTEST, LONGEST = 5, 90  # words
BEFORE_SUBJECT = 3  # words, as in "Former health minister Quill"
AFTER_NAME = 4  # words, in which a verb says what became of the entity

_PARAGRAPH = re.compile(r"\n\s*\n|\u2029")
_WHOLE = re.compile(r"[.!?。！？؟।][\"”’')]*$")
_QUOTED = re.compile(r"“[^“”]*(?=”)|(?<!\S)\"[^\"]*(?=\")|(?<!\w)‘[^‘]*?(?=’(?!\w))")
_NO_NEWS = re.compile(
    r"\b(?:Photo(?:graph)?s?|Image|Picture|Credit|Illustration|Composite):|Getty Images|©|\((?:AP|AFP) Photo"
    r"|^\W*(?:Sign up|Subscribe|Read more|Related:|Click|Follow)\b|\?\W*$"
)


def story_lines(collection: Collection, stories: list[Story]) -> list[str]:
    """For each story, a whole sentence of its reports about the entity of its lead, or "" if its headline is enough."""
    ids = {hit.id for story in stories for hit in _read(story)}
    documents = {document.id: document for document in find_documents(collection, sorted(ids))}
    return [line_of(story, documents) for story in stories]


def _read(story: Story) -> list[Hit]:
    return [hit for hit in story.hits if hit.entity == story.best.entity][:REPORTS]


def line_of(story: Story, documents: dict[str, Document]) -> str:
    """The best is early in a good report, has the entity as its subject, and tells of an event.

    Beside a hard news headline that names the entity, only a report's opening counts, and only for another event.
    """
    told = story.best.title_marks and not is_comment(story.best) and not is_soft(story.best)
    in_headline = set(_events(story.best.title))
    best, line = 0.0, ""
    for rank, hit in enumerate(each for each in _read(story) if each.id in documents and each.mentions):
        names = "|".join(re.escape(" ".join(name.split())) for name in sorted(hit.mentions, key=len, reverse=True))
        named = re.compile(rf"(?<!\w)(?:{names})(?!\w)")
        for place, sentence in enumerate(islice(whole_sentences(documents[hit.id].body), OPENING if told else READ)):
            if sentence == story.best.title or not (mention := named.search(sentence)):
                continue
            events = set(_events(" ".join(sentence[mention.end() :].split()[:AFTER_NAME])))
            if told and events <= in_headline:
                continue
            worth = 1 / (1 + place / 4) / (1 + rank / 4)
            if events:
                worth *= 3
            if len(sentence[: mention.start()].split()) <= BEFORE_SUBJECT:
                worth *= 2
            if is_opinion(sentence):
                worth /= 4
            if worth > best:
                best, line = worth, sentence
    return line


def _events(text: str) -> Iterator[str]:
    """The kinds of event that its words report, such as a death or a departure."""
    return filter(None, map(event_of, re.findall(r"\w+", in_one_word(text))))


def whole_sentences(body: str) -> Iterator[str]:
    """Those that can be quoted alone. A standfirst or a caption without a full stop is none, and joins no other."""
    for paragraph in _paragraphs(body):
        for sentence in sentences(" ".join(paragraph.split()), _QUOTED):
            fits = SHORTEST <= len(sentence.split()) <= LONGEST
            closed = sentence.count("“") == sentence.count("”") and sentence.count('"') % 2 == 0
            if fits and closed and _WHOLE.search(sentence) and not _NO_NEWS.search(sentence):
                yield sentence


def _paragraphs(body: str) -> list[str]:
    """A single line break ends one too, unless the text is wrapped, so that some line starts in lower case."""
    paragraphs = []
    for block in _PARAGRAPH.split(body):
        lines = block.splitlines()
        wrapped = any(line.lstrip()[:1].islower() for line in lines[1:])
        paragraphs += [block] if wrapped else lines
    return paragraphs
