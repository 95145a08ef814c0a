"""The marks of `wiki-sentences`, as in `[Ada_Byron|she]`: reading them, and making them from an article."""

import re
from collections.abc import Iterator, Mapping

from ..text.splitter import sentences
from ..text.titles import clean_title, without_qualifier
from .wikitext import WikiArticle, tidy

MARK = re.compile(r"\[([^\[\]|]{1,500})\|([^\[\]]*)\]")

_PRONOUNS = ("[Hh]e|[Hh]is|[Hh]im", "[Ss]he|[Hh]er")
_BRACKETS = str.maketrans("[]", "()")
_LEAST_CHARS = 20  # what is shorter is a caption or an item of a list


def marked_persons(text: str) -> list[str]:
    return [*{clean_title(title): None for title, _ in MARK.findall(text) if title.strip("_ ")}]


def unmarked(text: str) -> str:
    """The sentence as a reader wants it: no marks, and no blanks around its punctuation."""
    text = re.sub(r'" ([^"]*?) "', r'"\1"', MARK.sub(r"\2", text))
    return tidy(re.sub(r" (?=[,.;:!?)%](?: |$)|'s\b)|(?<=\() ", "", text))


def mark_sentences(title: str, article: WikiArticle, persons: Mapping[str, str]) -> Iterator[str]:
    """The article's sentences that mention a person. `persons` maps the titles that links may have to persons.

    In a person's own article, the words of the title and the commoner set of pronouns are marked too.
    """
    own = _own_mentions(title, article.text) if title in persons else None
    pieces = []
    for piece in article.pieces:
        if isinstance(piece, str):
            text = piece.translate(_BRACKETS)
            pieces.append(own.sub(lambda found: _mark(title, found[0]), text) if own else text)
        else:
            label = " ".join(piece.label.translate(_BRACKETS).split())
            pieces.append(_mark(persons[piece.target], label) if piece.target in persons else label)
    for text in sentences(tidy("".join(pieces)), whole=MARK):
        if MARK.search(text) and len(unmarked(text)) >= _LEAST_CHARS:
            yield text


def _mark(title: str, mention: str) -> str:
    return f"[{title.replace(' ', '_')}|{mention}]"


def _own_mentions(title: str, text: str) -> re.Pattern[str]:
    name = without_qualifier(title)
    words = [word for word in name.partition(",")[0].split() if len(word) > 2 and word[0].isupper()]
    pronouns = max(_PRONOUNS, key=lambda pronouns: len(re.findall(rf"\b(?:{pronouns})\b", text)))
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, [name, *words]))}|{pronouns})(?!\w)")
