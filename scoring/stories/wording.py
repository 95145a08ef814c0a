"""English words that hint at an event or an opinion, for the stories' lines, which must not wait for the parser."""

import re

from ...retrieval.mentions.vocabulary import is_title

_EVENTS = {
    "death": "die dies died dead death deaths killed assassinated murdered",
    "appointment": """appoint appoints appointed appointment appointing elect elects elected reelected named names sworn
        succeeds promoted hire hires hired joins joined inaugurated nominate nominates nominated nomination""",
    "departure": """resign resigns resigned resigning resignation quit quits leave leaves leaving departs departed
        retire retires retired retiring retirement sack sacks sacked fired fires ousted dismissed expel expels expelled
        removed deposed impeached""",
    "award": "award awards awarded prize medal knighted inducted",
    "result": """win wins won winning victory beat beats defeat defeats defeated clinched lose loses lost disqualified
        disqualification relegated eliminated""",
    "deal": """acquire acquires acquired acquisition buy buys bought purchase purchased sell sells sold merge merges
        merged merger takeover deal contract agree agrees agreed agreement sign signs signed invest invests invested
        investment loan lend lends lent""",
    "law": """arrest arrested charged indicted convicted sentenced jailed acquitted fined sue sues sued lawsuit lawsuits
        settles settled pardoned detained detention bankruptcy""",
    "life": """marry marries married divorce divorced diagnosed hospitalised hospitalized discharged injured injury
        surgery""",
    "disaster": """earthquake flood floods flooding wildfire wildfires storm hurricane outbreak explosion crash invaded
        coup protests demonstrations riots evacuations""",
    "decision": """announce announces announced approve approves approved ban bans banned impose imposes imposed veto
        vetoed vetoes launch launches launched unveil unveils unveiled release releases released publishes published
        opens opened closes closed closing suspend suspends suspended cancel cancels cancelled canceled withdraws
        withdrew abolish abolished ordered orders declared declares founded established renamed relocates relocated
        moves moved split splits ends ended scraps scrapped election""",
    "figure": "profit profits revenue revenues earnings population rose fell raised raises cut cuts record",
}
_KIND = {word: kind for kind, words in _EVENTS.items() for word in words.split()}
_QUOTED = re.compile(r"“[^”]*”?|^[^“]*”|\"[^\"]*\"?")
_PHRASAL = re.compile(r"\b(?:(step(?:s|ped|ping)?|stands|stood) (?:down|aside)|pass(?:es|ed) away)\b", re.I)
_TAKES_POST = re.compile(
    r"\b(?:(?:takes?|took|taken|taking) over as|becomes?|became|is now|(?:is|will be) the (?:new|next))"
    r"(?=((?: \w+){1,4}))"
)


def event_of(word: str) -> str:
    return _KIND.get(word.lower(), "")


def in_one_word(text: str) -> str:
    """With "steps down" as "resigned", and "becomes governor" as "appointed governor"."""
    text = _PHRASAL.sub(lambda found: "resigned" if found[1] else "died", text)
    return _TAKES_POST.sub(
        lambda found: "appointed" if any(map(is_title, found[1].lower().split())) else found[0], text
    )


def is_opinion(text: str) -> bool:
    """Whether it is mostly a quotation, or its writer speaks for themselves."""
    unquoted = _QUOTED.sub(" ", text)
    return len(unquoted) < len(text) / 2 or bool(re.search(r"\b(?:I|[Ww]e|[Yy]ou|[Mm]y|should|must)\b", unquoted))
