"""English conventions of writing, which tell where sentences end and what is only a label."""

import re

from .english import word_set

# Abbreviations that never end a sentence, those that do not before a number, and those that may.
BEFORE_NAME = word_set(
    "mr mrs ms mx messrs prof gov sen rev capt lt sgt col pres supt mt vs v e.g i.e cf viz"
)
BEFORE_NUMBER = word_set(
    "no nos p pp pg pgs par para paras fig figs eq eqs tab sec sect ch chap vol vols art ex ref "
    "ed ver ca c approx est mar sun sat min max"
)
ABBREVIATIONS = word_set(
    "al dr st jr sr gen rep inc ltd corp co bros dept univ assn ave blvd rd ft oz lb lbs approx "
    "eds trans resp incl esp govt jan feb apr jun jul aug sep sept oct nov dec"
)
# After these, a single letter is a thing's name and not a person's initial.
BEFORE_LETTER = word_set(
    "vitamin hepatitis plan option grade type group class level point part section appendix table "
    "figure exhibit letter model generation gen policy team block row side choice a an"
)
OPENERS = word_set(
    "the this that these those there it its i we you he she they my our your his her their a "
    "however but so then also yet now if when while although because after before another "
    "finally first second next therefore thus some many most what why how not even instead"
)
NEVER_OPENS = word_set("and or by is are was were has have had which that of to from with")

_SAYS = (
    r"(?:said|says|asked|asks|replied|replies|answered|shouted|yelled|screamed|cried|called|whispered"
    r"|exclaimed|muttered|murmured|mumbled|wondered|thought|demanded|added|snapped|groaned|sighed"
    r"|gasped|begged|pleaded|insisted|announced|repeated|responded|shrieked|squealed|hollered|roared"
    r"|barked|hissed|laughed|questioned|inquired|continued|warned|cheered|whined|complained"
    r"|urged|blurted|stammered|bellowed|growled|moaned|protested|suggested|ordered|commanded|teased"
    r"|sobbed|wailed|boomed|chirped|declared|explained|interrupted|offered|told|enquired|grumbled)"
)
# As in `"Where is it?" Nora asked.` A tag that brings its own quotation is a new sentence.
SPEECH_TAG = re.compile(
    r"(?!(?:again|then|and|but|so|later|finally|when|as|nobody|no one|everyone)\b)"
    rf"(?:(?:mrs?|ms|dr)\. )?(?:[@\w'’]+\s+){{1,3}}?{_SAYS}"
    r"(?:\s*[.!]|,(?!\s*[\"“‘'])|\s+(?:\w+ly|as|with|in|at|to|from|out|aloud|back|again|while|and|me|him|her|us)\b)"
    rf"|{_SAYS}\s",
    re.IGNORECASE,
)

GREETING = re.compile(
    r"^\W*(?:dear(?:est)?|hello|hi|hey|greetings|good (?:morning|afternoon|evening|day)|to whom"
    r"|to (?:the|my|our) (?:\w+ )?(?:editor|principal|senator)|ladies and gentlemen|liebe[rs]?"
    r"|sehr geehrter?|querid[oa]s?|estimad[oa]s?|ch[eè]re?s?|дорог\w+|уважаем\w+)\b"
    r"|^(?:\w+ )?(?:editor|principal|senator|governor|mayor|president)(?: \w+)?:$",
    re.IGNORECASE,
)
SIGN_OFF = re.compile(
    r"^\W*(?:sincer\w+|yours|(?:best|kind|warm) (?:regards|wishes)|regards|respectfully|thanks?"
    r"|from|signed|p\.? ?s)\b(?:,.*|[\w\s]{0,20}\W*)$",
    re.IGNORECASE,
)
TRANSITION = re.compile(
    r"^(?:in (?:co\w+|addition|my opinion|fact|short|summary)|for (?:example|instance)|first of all"
    r"|to (?:begin|start|sum|conclude)(?: \w+)?|(?:first|second|third|last)(?:ly)?|final+y"
    r"|next|then|(?:one|another) reason|also|however|so|in)\W*$"
    r"|^(?:and|but|so|then) (?-i:[a-z])|^according to",
    re.IGNORECASE,
)
# Lines that begin in lower case, and yet go on with no sentence.
BYLINE_OR_ADDRESS = re.compile(r"by(?: [^\W\d_a-z]\S*){1,3}(?<!\W)$|https?://|www\.")
# A line that ends so goes on in the next.
UNFINISHED = re.compile(
    r"(?:\b(?:the|an?|and|or|but|of|to|with|that|because|from|by|my|their|is|are)|\w,|\w-)$"
)
# Words that make a sentence of a line, where a title would do without them.
CLAUSE_WORD = re.compile(
    r"\b(?:i|we|you|he|she|they|it|is|are|was|were|am|has|have|had|do|does|did|will|would|should"
    r"|can|could|must|because|said|think|believe|agree|disagree)\b",
    re.IGNORECASE,
)
