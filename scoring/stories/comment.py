"""Telling comment from reports, by the section of its address and the shape of its headline. The signs are English."""

import re

from ..stream.hits import Hit

_KINDS = (
    r"opinions?|op-?eds?|editorials?|letters|reviews?|obituary|obituaries|analysis|explainers?|explained|sketch"
    r"|briefing|round-?up|newsletters?|podcasts?|quiz|cartoons?|live|comment"
)
_SECTION = re.compile(rf"/(?:{_KINDS}|comment[a-z]+|columns?|columnists?|voices|blogs?|audio|gallery)/", re.I)
_LABEL = re.compile(
    rf"^(?:{_KINDS})\s*[:|–—]"  # "Opinion: …"
    rf"|[|–—] (?:{_KINDS})$"
    r"|\b(?:obituary|briefing|round-?up)(?:$|:| [|–—-] )|\breview [|–—-] "
    r"|^the \w+ view\b|\b(?:takeaways|at a glance|as it happened|in pictures|what we know|need to know|so far$)",
    re.I,
)
_QUESTION = re.compile(r"\?|(?:^|[:.–—] )(?:how|why|what|here[’']s)\b", re.I)
_PERSONAL = re.compile(r"\b(?:I(?=[’' ][a-z])|[Ww]e|[Yy]ou|[Yy]our|[Mm]y|[Oo]ur|us|me|[Ll]et[’']s)\b")
_ARGUING = re.compile(r"\b(?:must|should)\b|[a-z]{4}\. [A-Z]| [–—] (?:but|and)\b", re.ASCII)
_ATTRIBUTED = re.compile(r"\b(?:says?|said|warns?|tells?|told|urges?|asks?|rules?|finds?|insists?)\b", re.I)
_GUESSING = re.compile(
    r"\b(?:may|might|could|would|likely|expected to|set to|poised|prepares?|due|looks?|appears?|nears|ahead of)\b"
)
_FEATURE = re.compile(
    r"^…:|: [a-z]"  # a quotation or a label, and then a theme
    r"|^(?:The|A|An|There|It|This|After|As|With|In|From|On|Amid|Even|For)\b|\b(?:is|are|isn[’']t)\b"
)
_QUOTED = re.compile(r"[“\"][^”\"]*[”\"]|(?<!\w)[‘'].*?[’'](?!\w)")


def is_comment(hit: Hit) -> bool:
    """Whether it discusses news and does not report it: opinion, a review, an obituary, an explainer, a round-up."""
    headline = _QUOTED.sub("…", hit.title).strip()  # a report may quote anything
    if _SECTION.search(hit.url) or _LABEL.search(headline):
        return True
    if _ATTRIBUTED.search(headline):
        return False
    return any(sign.search(headline) for sign in (_QUESTION, _PERSONAL, _ARGUING))


def is_soft(hit: Hit) -> bool:
    """Whether its headline looks ahead or sets a scene, where that of hard news says who did what."""
    headline = _QUOTED.sub("…", hit.title).strip()
    return bool(_GUESSING.search(headline) or _FEATURE.search(headline))
