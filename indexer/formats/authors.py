"""The names in a byline."""

import re

_ADDRESS = re.compile(r"(?:mailto:)?[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_COMMA = re.compile(r",\s+(?!(?:Jr|Sr|II|III|IV|Ph\.?D|M\.?D|Inc|Ltd)\b)")
_AND = re.compile(r",?\s+(?:and|und|et|&)\s+")
_BODY = re.compile(
    r"(?:^\w+|\binstitute?|university|department|ministry|office|cent(?:er|re)|council|society|association|commission|bureau"
    r"|agency|bank|board|school|college|museum|federation|union|committee|foundation)\s+(?:of|for|on)\b",
    re.I,
)


def without_address(byline: str) -> str:
    """RSS writes an author as `desk@example.org (Ann Lee)`, and mail as `Ann Lee <desk@example.org>`."""
    rest = " ".join(re.sub(r"\(\s*\)|<\s*>", "", _ADDRESS.sub("", byline)).split())
    return rest[1:-1] if re.fullmatch(r"\(.*\)", rest) else rest


def is_organisation(name: str) -> bool:
    """Whether it begins like "Skerry Institute of Ports and Harbours", whose "and" parts no authors."""
    return _BODY.search(_AND.split(_COMMA.split(name)[0])[0]) is not None


def author_names(byline: str) -> list[str]:
    """Where a mark may be part of one name, as in "Lee, Ann" or "Marks and Spencer", the name stays whole."""
    names = []
    for part in filter(None, map(str.strip, re.sub(r"(?i)^by\s+", "", byline).split(";"))):
        listed = _COMMA.split(part)
        if is_organisation(part) or (len(listed) == 2 and " " not in listed[0] and part.lower() != part):
            names.append(part)
            continue
        for each in listed:
            pair = _AND.split(each.removeprefix("and "))
            names += pair if all(" " in name for name in pair) and not is_organisation(each) else [each]
    return names
