"""Texts for the sister components. All were written for these tests."""

import random

SUBJECTS = {
    "bees": [
        "Honey bees live in colonies of many thousands.",
        "Each colony has one queen, who lays all of its eggs.",
        "Worker bees fly out from the hive to gather nectar and pollen.",
        "Back in the hive, the bees turn the nectar into honey.",
        "The colony lives on that honey through the winter.",
        "A beekeeper takes only the honey that the bees can spare.",
    ],
    "banks": [
        "A central bank sets the interest rate at which other banks borrow.",
        "When inflation is high, the bank raises that interest rate.",
        "Loans then cost more, so firms and households borrow less.",
        "With less borrowing, spending falls and inflation eases.",
        "In a recession the central bank cuts interest rates instead.",
        "Cheap loans encourage firms to borrow and invest.",
    ],
    "volcanoes": [
        "A volcano forms where magma rises through the crust.",
        "Gas trapped in the magma builds up pressure under the volcano.",
        "In an eruption, the magma pours out as lava.",
        "Thick lava traps more gas and makes the eruption violent.",
        "Ash from a large eruption can circle the globe.",
        "Cooled lava and ash slowly build the cone of the volcano.",
    ],
}
SENTENCES = [sentence for subject in SUBJECTS.values() for sentence in subject]
THREE_SUBJECTS = " ".join(SENTENCES)
CHINESE = (
    "熊猫生活在四川的竹林里。熊猫每天要吃很多竹子。竹林为熊猫提供食物。"
    "小熊猫跟着母亲学习吃竹子。保护竹林就是保护熊猫。"
    "银行昨天提高了贷款利率。利率上升使贷款减少。企业向银行申请贷款更加困难。"
    "银行的存款利率也提高了。专家认为贷款利率还会上升。"
)
ZOO_CLAIMS = [
    "Critics argue that zoos cause lasting harm to intelligent animals.",
    "Zoos can save endangered species from extinction.",
]
ZOO_FACTS = [
    "The city's zoo opened in 1907 on the north bank of the river.",
    "Tickets are sold at the main gate.",
    "Nuclear power is dangerous and causes serious problems for people.",
    "The number 12 tram stops outside the zoo.",
]
ZOOS = " ".join([ZOO_FACTS[0], ZOO_CLAIMS[0], *ZOO_FACTS[1:3], ZOO_CLAIMS[1], ZOO_FACTS[3]])

# The forms of each word, its lemma first.
THEMES = {
    "en": [
        "bee/bees hive/hives queen/queens flower/flowers wing/wings honey nectar pollen",
        "bank/banks loan/loans rate/rates price/prices coin/coins debt/debts money inflation",
        "ship/ships sailor/sailors wave/waves anchor/anchors harbour mast/masts deck ocean",
    ],
    "ru": [
        "пчела/пчёлы/пчелой улей/улья цветок/цветка крыло/крылья нектар/нектара пыльца/пыльцу",
        "налог/налоги/налогом кредит/кредиты ставка/ставку цена/цены монета/монеты рубль/рубля",
        "корабль/корабли моряк/моряки волна/волны якорь/якоря мачта/мачту океан/океана",
    ],
}
STOP_WORDS = {"en": ["the", "and", "of"], "ru": ["и", "на", "это"]}


def theme_lemmas(lang):
    return [{word.split("/")[0] for word in theme.split()} for theme in THEMES[lang]]


def themed_text(themes, rng, lang="en"):
    """A paragraph of random words for each of the themes."""

    def sentence(theme):
        words = [rng.choice(w.split("/")) for w in rng.choices(THEMES[lang][theme].split(), k=6)]
        return " ".join([*words[:3], rng.choice(STOP_WORDS[lang]), *words[3:]]).capitalize() + "."

    return "\n\n".join(" ".join(sentence(theme) for _ in range(3)) for theme in themes)


def themed_corpus(count, lang="en", seed=0):
    """Text i is about theme i % 3 alone."""
    rng = random.Random(seed)
    return [themed_text([index % 3] * 2, rng, lang) for index in range(count)]
