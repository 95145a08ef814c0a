"""Wikitext as prose, links and bold names."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..text.titles import page_title

_HIDDEN_TAGS = "ref|references|gallery|math|chem|score|timeline|imagemap|syntaxhighlight|source|templatedata"
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_HIDDEN_TAG = re.compile(rf"<(/?)({_HIDDEN_TAGS})\b[^<>]*>", re.I)
_BOLD = re.compile(r"'''(.{1,300}?)'''")
_PREFIX = re.compile(r"([^:|\[\]]{1,30}):(?! )")
_MEDIA = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm|mp3|wav|flac|pdf|djvu|mid)$", re.I)
_NAMESPACES = {"file", "image", "media", "category", "categoria", "categoría", "catégorie", "kategorie", "categorie"}
_NAMESPACES |= {"wikipedia", "wp", "help", "template", "portal", "special", "user", "talk", "wikt", "wiktionary"}
# Templates that stand for words of the sentence, and which of their arguments those are.
_INLINE: dict[str, int] = dict.fromkeys(
    ("nowrap", "nobr", "small", "big", "ill", "interlanguage link", "abbr", "nihongo"), 0
)
_INLINE |= dict.fromkeys(("w", "lang", "langx", "transl", "transliteration", "sc", "smallcaps", "em", "noitalic"), -1)
_INLINE |= dict.fromkeys(("flag", "flagcountry", "quote", "blockquote", "cquote"), 0)
_PLAIN = {"'": "'", "'s": "'s", "ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " "}
_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:[\w -]{0,30} )?"
    r"(?:disambig(?:uation|ua)?|dab|disamb|hndis|geodis|homonymie|begriffsklärung|desambiguación)\s*[|}]|__DISAMBIG__",
    re.I,
)
_NESTING = 60


class WikiLink(NamedTuple):
    target: str
    label: str


class WikiArticle(NamedTuple):
    """`pieces` is the prose in order, as text and links. Paragraphs are divided by an empty line."""

    pieces: list[str | WikiLink]
    links: list[WikiLink]  # also those in infoboxes, tables and captions
    bold: list[str]  # in the first paragraph
    infobox: dict[str, str]
    infobox_name: str = ""  # of the first, such as "football club"

    @property
    def text(self) -> str:
        return tidy("".join(piece if isinstance(piece, str) else piece.label for piece in self.pieces))


def is_disambiguation(wikitext: str) -> bool:
    return _DISAMBIGUATION.search(wikitext) is not None


def link_target(title: str) -> str | None:
    """The article that a link leads to, or None for a file, a category or another wiki."""
    title = html.unescape(title).partition("#")[0].strip().removeprefix(":")
    prefix = _PREFIX.match(title)
    if prefix and (prefix[1].strip().lower() in _NAMESPACES or prefix[1].islower() or _MEDIA.search(title)):
        return None
    return page_title(title) or None


def without_references(wikitext: str) -> str:
    """References hold a third of the markup and none of the prose, so they go before parsing."""
    wikitext = _COMMENT.sub("", wikitext)
    kept, position, opened = [], 0, None
    for tag in _HIDDEN_TAG.finditer(wikitext):
        name = tag[2].lower()
        if opened and (not tag[1] or name != opened):
            continue
        if not opened:
            kept.append(wikitext[position : tag.start()])
        position = tag.end()
        opened = None if tag[1] or tag[0].endswith("/>") else name
    return "".join([*kept, _HIDDEN_TAG.sub("", wikitext[position:])])  # after a tag that is never closed


def tidy(text: str) -> str:
    text = re.sub(r"\((?:[ ,;:]|or\b)*\)|__[A-Z]+__|'{2,}", "", text)  # brackets that held only a template
    text = re.sub(r"\([ ,;]+", "(", text)
    paragraphs = (" ".join(paragraph.split()).replace(" ,", ",") for paragraph in text.split("\n\n"))
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def parse_article(wikitext: str, namespaces: frozenset[str] = frozenset()) -> WikiArticle:
    """`namespaces` are the wiki's own names for File, Category and so on, in lower case."""
    import mwparserfromhell

    source = re.sub(r"\n([*#:;]+)([^\n]*)", r"\n\n\2\n\n", "\n" + without_references(wikitext))  # an item: a paragraph
    reader = _Reader(namespaces)
    pieces = list(reader.prose(mwparserfromhell.parse(source, skip_style_tags=True)))
    marked = "".join(piece if isinstance(piece, str) else piece.label for piece in pieces)
    first = next((paragraph for paragraph in marked.split("\n\n") if len(paragraph.split()) > 3), "")
    bold = [tidy(name).strip(" ,;:") for name in _BOLD.findall(first)]
    return WikiArticle(pieces, reader.links, [name for name in bold if name], reader.infobox, reader.infobox_name)


class _Reader:
    def __init__(self, namespaces: frozenset[str]) -> None:
        self.namespaces = namespaces
        self.links: list[WikiLink] = []
        self.infobox: dict[str, str] = {}
        self.infobox_name = ""
        self.depth = 0

    def text(self, code: Any) -> str:
        return "".join(piece if isinstance(piece, str) else piece.label for piece in self.prose(code))

    def prose(self, code: Any) -> Iterator[str | WikiLink]:
        if self.depth > _NESTING:
            return
        self.depth += 1
        for node in code.nodes if code else ():
            match type(node).__name__:
                case "Text":
                    yield node.value
                case "Wikilink":
                    yield from self.link(str(node.title), node.text)
                case "Template":
                    yield from self.template(node)
                case "HTMLEntity":
                    yield node.normalize()
                case "ExternalLink":
                    yield from self.prose(node.title)
                case "Heading":
                    yield "\n\n"
                case "Tag" if str(node.tag).lower() == "table":
                    self.text(node.contents)  # for its links
                    yield "\n\n"
                case "Tag":
                    yield from self.prose(node.contents) if node.contents else " "
        self.depth -= 1

    def link(self, title: str, label: Any) -> Iterator[str | WikiLink]:
        shown = self.text(label) if label else title.strip().removeprefix(":")
        prefix = title.partition(":")[0].strip().lower() if ":" in title else ""
        target = None if prefix in self.namespaces else link_target(title)
        if target:
            self.links.append(WikiLink(target, shown))
            yield self.links[-1]
        elif label and (not prefix or prefix in ("wikt", "wiktionary", "w", "s")):  # words of the sentence
            yield shown

    def template(self, node: Any) -> Iterator[str | WikiLink]:
        name = str(node.name).strip().lower().replace("_", " ")
        arguments = [argument.value for argument in node.params if str(argument.name).strip().isdigit()]
        if name in _PLAIN:
            yield _PLAIN[name]
        elif name == "w" and arguments:
            yield from self.link(str(arguments[0]), arguments[-1])
        elif (name in _INLINE or name.startswith("lang-")) and arguments:
            yield from self.prose(arguments[_INLINE.get(name, 0)])
        elif name in ("convert", "cvt", "sortname"):
            yield " ".join(self.text(argument) for argument in arguments[:2])
        elif name == "bio":  # the Italian Wikipedia writes a person's first sentence with this one
            fields = {str(field.name).strip(): self.text(field.value).strip() for field in node.params}
            self.infobox["birth_date"] = fields.get("AnnoNascita", "")
            said = " ".join(fields.get(key, "") for key in ("Attività", "Attività2", "Attività3", "Nazionalità"))
            yield f"'''{fields.get('Nome', '')} {fields.get('Cognome', '')}''' è un {said.strip()}. "
        else:
            if name.startswith("infobox"):
                self.infobox_name = self.infobox_name or name.removeprefix("infobox").strip()
            for field in node.params:
                if name.startswith("infobox"):
                    self.infobox.setdefault(str(field.name).strip().lower(), tidy(self.text(field.value)))
                elif "[[" in field.value:
                    self.text(field.value)  # for its links
