"""English words and phrases that signal structure. Stored models depend on these lists."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONNECTIVES = {
    "time": word_set(
        "after before when while until finally later soon then next first eventually suddenly "
        "once during meanwhile"
    ),
    "contrast": word_set("however although though but yet despite instead whereas unless"),
    "cause": word_set("because since therefore thus so consequently"),
    "addition": word_set("also furthermore moreover additionally another besides example instance"),
    "relation": word_set("which who whom whose where as"),
}
ALL_CONNECTIVES = frozenset().union(*CONNECTIVES.values())
PLAIN_OPENERS = word_set("and but so then because")

MODALS = ("would", "could", "might", "may", "been", "being")
PREPOSITIONS = ("of", "on", "at", "from", "into", "through", "by", "up", "out")
SUFFIXES = ("s", "es", "ed", "ing", "ly", "er", "est", "ness", "ful", "ment", "nt", "n")

PERSONS = {
    word: group.split()[0]
    for group in ("i me my", "we us our", "you your", "he him his", "she her", "they them their")
    for word in group.split()
}
PAST = word_set("was were had said went got did didnt")
PRESENT = word_set("is are have has can will do dont its")

FUNCTION_WORDS = ALL_CONNECTIVES.union(
    PERSONS,
    PAST,
    PRESENT,
    word_set(
        "a about again against agree all almost along already always am an and any anyone anything "
        "around at away back be been being believe between both by cant come conclusion could "
        "couldnt day does doesnt down each else end enough even ever every everyone everything few "
        "for from get go going here hope how if im important in into it just know last least less "
        "life like made make many may maybe might more most much must myself never no not nothing "
        "now of off often oh on one only opinion or other others out over own people really reason "
        "reasons remember same say second see should some someone something sometimes still such "
        "than that thats the there these thing things think third this those three through time "
        "to today together too two up very want wasnt way well what why with without would yes"
    ),
)

_START = r"^\W*(?:(?:and|so|but|now|well)\W+)?"
# Where in a text a phrase belongs, from -1 (the start) to 1 (the end).
STAGE_CUES = tuple(
    (stage, re.compile(rf"{_START}(?:{phrases})\b"))
    for stage, phrases in (
        (
            1.0,
            r"(?:(?:in|to|the|my|as a) )?conclu\w+|in summary|to sum\w*|all in all|overall|in short"
            r"|in closing|in the end|to this day|ever since|from then on|looking back"
            r"|as you can see|thank you|sincerely|th[eo]se (?:are|were) (?:\w+ ){0,3}reasons",
        ),
        (0.55, r"final+y|last+ly|last|third\w*|(?:my|the|a|one) (?:last|final|third)"),
        (
            0.1,
            r"second\w*|(?:my|the|a) second|next|another|furthermore|moreover|in addition"
            r"|additionally",
        ),
        (-0.55, r"first\w*|(?:my|the) first|to (?:begin|start)|one reason|for starters"),
        (
            -1.0,
            r"dear|have you ever|did you know|do you|imagine|once upon|it all (?:started|began)"
            r"|nowadays|in this essay|one (?:day|time)",
        ),
    )
)
# Openings that lean on an earlier sentence.
DEPENDENT_OPENING = re.compile(
    r"\W*(?:and|but|so|or|because|also|then|however|therefore|thus|for (?:example|instance)|this"
    r"|that|thats|these|those|it|they|he|she|another|after|instead|plus|which|in fact|as a result"
    r"|on the other hand|even|second\w*|third\w*|finally|in addition)\b"
)
