"""OPML, the list of feeds that feed readers exchange."""

import re
from collections.abc import Iterable
from html import unescape
from typing import NamedTuple
from xml.etree import ElementTree

from ..errors import InputError
from ..formats.files import PathLike, encoding_of, read_bytes, read_head

_START = re.compile(r"\s*(?>(?:<[?!][^>]*>\s*|<!--.*?-->\s*)*)<opml\b", re.I | re.S)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Outline(NamedTuple):
    url: str
    title: str = ""
    every: str = ""  # this and the next are only in Byname's own exports
    full_text: bool = True
    description: str = ""  # it is written, but not read


def is_opml(path: PathLike) -> bool:
    head = read_head(path)
    return str(path).lower().endswith(".opml") or bool(_START.match(head.decode(encoding_of(head), "replace")))


def read_opml(path: PathLike) -> list[Outline]:
    """The feeds, however deep their folders are."""
    from feedparser.encodings import convert_to_utf8

    text = convert_to_utf8({}, read_bytes(path), {}).decode()
    if not (start := re.search(r"<opml\b", text, re.I)):
        raise InputError(str(path), "is not OPML. Export the feeds from your reader again.")
    # Without the prologue, where entities could be declared. Many readers leave the & of an address as it is.
    text = "\n" * text.count("\n", 0, start.start()) + _BARE_AMPERSAND.sub("&amp;", text[start.start() :])
    try:
        root = ElementTree.fromstring(_NOT_XML.sub("", text))
    except ElementTree.ParseError as error:
        cause = "is cut off, or is not well-formed XML. Mend that line, or export the feeds again."
        raise InputError(str(path), cause, error.position[0]) from None
    outlines = []
    for element in root.iter():
        get = {name.lower(): value.strip() for name, value in element.attrib.items()}.get
        if url := get("xmlurl") or (get("type", "").lower() in ("rss", "atom") and (get("url") or get("htmlurl"))):
            title = unescape(get("title") or get("text", ""))
            outlines.append(Outline(url, title, get("bynameevery", ""), get("bynamefulltext") != "false"))
    if not outlines:
        raise InputError(str(path), "names no feed: no outline has an xmlUrl. Export the feeds from your reader again.")
    return outlines


def opml_text(title: str, outlines: Iterable[Outline]) -> str:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = title
    body = ElementTree.SubElement(root, "body")
    for each in outlines:
        own = {"bynameEvery": each.every, "bynameFullText": str(each.full_text).lower()}
        if each.description:
            own["description"] = each.description
        ElementTree.SubElement(body, "outline", own, type="rss", text=each.title, title=each.title, xmlUrl=each.url)
    ElementTree.indent(root)
    return _NOT_XML.sub("", f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n')
