"""Text in a script that the encoder does not know."""

import numpy as np
import pytest
from helpers import ESSAY, codes, graded_examples, graded_stories, pipeline, pipeline_of
from texts import CHINESE

from spacy_csd import CSDVectorizer, render, to_dict

MULTILINGUAL = "paraphrase-multilingual-MiniLM-L12-v2"
THAI = "ผึ้งเก็บน้ำหวานจากดอกไม้\n\nธนาคารกลางขึ้นอัตราดอกเบี้ย\n\nภูเขาไฟปะทุตลอดทั้งคืน"
TEXTS = {
    "Thai": THAI,
    "Thai under an English title": f"My Essay\n\nAnn Lee\n\n{' '.join(THAI.split())}",
    "Amharic": "ንቦች ከአበቦች የአበባ ማር ይሰበስባሉ። ማዕከላዊ ባንክ የወለድ መጠኑን ጨመረ።",
    "Chinese": CHINESE,
    "Korean": "꿀벌은 꽃에서 꿀을 모읍니다. 중앙은행이 금리를 올렸습니다.",
    "Russian": "Пчёлы собирают нектар с цветов. Центральный банк повысил ставку.",
}


@pytest.fixture(scope="module")
def multilingual():
    return pipeline_of("csd", lang="xx")


@pytest.mark.parametrize("language", TEXTS)
def test_no_curves_and_a_note_whose_advice_works(sisters, multilingual, language):
    doc, english = sisters.pipe([TEXTS[language], ESSAY])
    assert not any(len(curve) for curve in (*doc._.csd1.values(), doc._.csd2))
    assert codes(doc) == ["script"] and english._.organization_score is not None
    assert [len(doc.spans[f"csd_{kind}"]) for kind in ("segments", "summary", "claims")] == [
        1,
        0,
        0,
    ]
    row = to_dict(doc)
    assert row["csd1_0.3_at_0.05"] is None and row["n_sentences"] == len(doc._.csd_sents) > 0
    assert MULTILINGUAL in row["organization_notes"] and MULTILINGUAL in render(doc)
    assert len(multilingual(TEXTS[language])._.csd1[0.5])


@pytest.mark.parametrize(
    "text",
    [
        f"{ESSAY}\n\nПчёлы собирают нектар с цветов.",
        "The angle α is small. So is β. Einstein (爱因斯坦) knew.",
        "Tiếng Việt rất đẹp. Zażółć gęślą jaźń.",
        "1 2 3. 😀 4.",
    ],
)
def test_a_few_other_letters_do_no_harm(nlp, text):
    assert len(nlp(text)._.csd1[0.5]) and "script" not in codes(nlp(text))


def test_the_note_needs_no_scorer():
    for factory, settings in (("csd_summary", {}), ("csd", {"organization_model": None})):
        assert codes(pipeline_of((factory, settings))(THAI))[0] == "script"


def test_the_vectorizer_gives_no_values_also_from_its_cache(tmp_path):
    vectorizer = CSDVectorizer(cache_dir=tmp_path)
    for _ in range(2):
        with pytest.warns(UserWarning, match=MULTILINGUAL):
            assert np.isnan(vectorizer.transform([THAI])).all()


def test_training_passes_over_a_few_such_essays_and_refuses_many(other_encoder):
    nlp = pipeline(encoder=other_encoder, sizes=[0.5], n_blocks=20)
    nlp.initialize(lambda: graded_examples(nlp, [*graded_stories(32), (THAI, 9)]))
    assert nlp(ESSAY[:400])._.csd_settings["organization"]["scale"] == [1, 4]
    with pytest.raises(ValueError, match=f"40 essays cannot be used.*{MULTILINGUAL}"):
        nlp.initialize(lambda: graded_examples(nlp, [(THAI, i % 2) for i in range(40)]))
