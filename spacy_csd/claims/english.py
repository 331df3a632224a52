"""English words that frame a debate or signal a claim. Stored models depend on these lists."""

from ..text.english import word_set

# What a motion such as "Shouldn't we ban zoos?" has besides its concept.
FRAMING = word_set(
    "a an the of to in on for and or but with without by from at as into about over than that this "
    "these those it its is are was were be been being do does did have has had can could should "
    "shouldn would will must may might ought not no t s we us our you your i they their there all "
    "any more less most much very too only further whether why how what which who if house "
    "believes ban banned abolish abolished prohibit prohibited forbid forbidden restrict "
    "restricted limit limited abandon eliminate end stop fight oppose disband cancel allow allowed "
    "permit permitted legalize legalized legalise legalised support adopt implement introduce "
    "embrace encourage promote subsidize subsidise increase raise reduce lower exploit protect "
    "make made use bring brings good bad harm harmful beneficial justified necessary compulsory "
    "mandatory better worse"
)

CUES = tuple(
    map(
        word_set,
        (
            "argue argues argued arguing claim claims claimed believe believes believed say says "
            "said suggest suggests suggested contend contends assert asserts conclude concluded "
            "concludes think feel maintain warn warned",
            "critics opponents proponents supporters advocates some many others",
            "can could may might would will",
            "should must ought need needs",
            "cause causes lead leads result results increase increases reduce reduces improve "
            "improves help helps prevent prevents promote promotes encourage encourages create "
            "creates provide provides make makes affect affects allow allows protect protects "
            "violate violates undermine undermines",
            "good bad harm harmful benefit benefits beneficial risk risks danger dangerous unfair "
            "wrong important necessary essential effective ineffective negative positive better "
            "worse cruel immoral unethical threat problem problems damage safe unsafe advantage "
            "advantages disadvantage disadvantages",
            "was were had",
            "is are",
            "not no never cannot dont doesnt isnt arent cant wont shouldnt",
            "i my me you your",
            "he she his her",
            "that",
            "because therefore thus since",
            "also another furthermore moreover addition",
            "example instance according study percent",
        ),
    )
)

# A sentence's vector is compared with those of claims and of reports that have no topic.
TYPICAL_CLAIMS = (
    "this is harmful.",
    "this causes serious problems for people.",
    "this is unfair and violates rights.",
    "this is morally wrong.",
    "this does not work and is ineffective.",
    "this is dangerous to health and safety.",
    "this is beneficial.",
    "this helps people and improves their lives.",
    "this is necessary and important.",
    "this is good for the economy.",
    "Critics argue that this can have negative effects.",
    "Supporters argue that this can have positive effects.",
)
TYPICAL_REPORTS = (
    "this was introduced in 1995.",
    "this is a term that refers to a kind of practice.",
    "The government passed a law on this.",
    "History of this.",
    "A survey found that 40 percent of respondents had heard of this.",
    "There are several types of this.",
)
