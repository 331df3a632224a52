"""Each format of document, and the files that are refused."""

import json
import re
import zipfile

import pytest
from helpers import ESSAY, ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.word_processor import INDENTED, save_as_word
from spacy_csd.corpus.documents import read_document
from spacy_csd.corpus.documents.archives import check_unpacked_size
from spacy_csd.corpus.documents.markup import without_markup

CASES = ROOT / "tests/cases/files"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))
STORY = ESSAY.strip().split("\n\n")
TEXT = "José didn’t want to wait, so he went to the café.\n\nIt was “closed” all day."
KINDS = ["docx", "odt", "rtf", "html", "pdf"]
seeded = settings(derandomize=True, database=None, deadline=None)


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_document(path)


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("name", EXPECTED)
def test_cases(name):
    assert read_document(CASES / name) == EXPECTED[name]


def test_an_essay_in_a_worksheet_s_text_box():
    directions, *essay = read_document(CASES / "worksheet_textbox.docx").split("\n\n")
    assert directions.startswith("Directions")
    assert essay == STORY


@pytest.mark.parametrize("kind", KINDS)
def test_a_paper_in_mla_style(kind):
    text = read_document(CASES / f"libreoffice/mla.{kind}")
    assert "my temper.[2] The" in text
    found = re.sub(r"\[\d]", "", text).split("\n\n")
    assert found[:4] == ["José Rivera", "Ms. Okafor", "English 9", "4 March 2024"]
    assert found[4:7] == ["A Quarter of a Turn", *STORY[:2]]
    assert found[8:14] == [STORY[2], "“Is it done?” I asked.", "“No.”", *STORY[3:], "Works Cited"]
    assert [entry.split(",")[0] for entry in found[14:]] == ["Alder", "Brandt", "Chen", "Evans"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_with_lists_hidden_text_a_comment_and_a_deletion(kind):
    text = read_document(CASES / f"libreoffice/report.{kind}")
    if kind in ("html", "pdf"):  # These exports print a tracked deletion.
        text = text.replace("DELETED words ", "")
    assert text.startswith(
        f"Mending a Bicycle\n\n{STORY[0]}\n\nWe needed three things:\n\n- a rag\n"
    )
    assert f"\n- patience\n\n{STORY[1]}\n\n1. Turn the spoke.\n2. Spin the wheel.\n3." in text
    assert f"{STORY[2]}\n\nThe shed had 12 m² on the 1st floor.\n" in text
    assert text.endswith(f"\nПривет, café 😀.\n\n{STORY[3]}\n\n{STORY[4]}")


@pytest.mark.parametrize("kind", KINDS)
def test_a_text_box_is_read_once_and_splits_no_sentence(kind):
    found = read_document(CASES / f"libreoffice/sheet.{kind}").split("\n\n")
    assert [paragraph for paragraph in found if len(paragraph) > 40] == STORY
    assert "Write your story in the box." in found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_files(tmp_path, encoding, newline):
    assert read(tmp_path / "a.TXT", TEXT.replace("\n", newline).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "---\ntitle: Draft\n---\n# Bees\nThey *really* like [flowers](https://example.org/a.b)."
            "\n\n```\nx = 1\n```\n\n- Use `smoke` &amp; gloves. ![photo](a.png)<br>\n- Go.",
            "Bees\n\nThey really like flowers.\n\n- Use smoke & gloves.\n- Go.",
        ),
        ("One.\n\n    It was *late*.\n\n\tWe left.", "One.\n\nIt was late.\n\nWe left."),
        ("Hi.\n\n    We left at ten 🙂", "Hi.\n\nWe left at ten 🙂"),
        ("\tIt was late.\n\tWe left.", "It was late.\n\nWe left."),
        ("Run:\n\n    for x in xs:\n        print(x)\n\nOr:\n\n    make all", "Run:\n\nOr:"),
        ("Bees hum.[^a] So do I.<sup>2</sup>\n\n[^a]: A note.", "Bees hum. So do I.[2]"),
    ],
)
def test_markdown_gives_its_prose(tmp_path, source, text):
    assert read(tmp_path / "a.md", source) == text


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


STYLES = (
    '<w:style w:styleId="Hint"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Tip"><w:basedOn w:val="Hint"/></w:style>'
    '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
    '<w:style w:styleId="T1"><w:name w:val="toc 1"/></w:style>'
)
NO, YES, NEXT = run("No."), run("Yes."), "</w:p><w:p>"
FRACTION = f"<m:oMath><m:f><m:num>{run('a')}</m:num><m:den>{run('b')}</m:den></m:f></m:oMath>"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (f"<w:del>{NO}</w:del><w:ins>{YES}</w:ins><w:moveFrom>{NO}</w:moveFrom>", "Yes."),
        (f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Oh ')}{NEXT}{YES}", "Oh Yes."),
        (f'<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("Y")}{NEXT}{run("es.")}', "Yes."),
        (run("No.", '<w:rStyle w:val="Tip"/>') + run("Yes.", '<w:rStyle w:val="Loop"/>'), "Yes."),
        ('<w:pPr><w:pStyle w:val="Tip"/></w:pPr>' + NO + run("Y", '<w:vanish w:val="0"/>'), "Y"),
        (f'<w:pPr><w:pStyle w:val="T1"/></w:pPr>{NO}{NEXT}{YES}', "Yes."),
        (field("begin") + NO + field("separate") + YES + field("end") + YES, "Yes.Yes."),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{NO}</w:sdt><w:sdt>{YES}</w:sdt>", "Yes."),
        (run("Owls") + run("1,2", '<w:vertAlign w:val="superscript"/>'), "Owls[1,2]"),
        (FRACTION, "a/b"),
    ],
)
def test_word_as_it_reads(tmp_path, content, text):
    spaces = 'xmlns:w="urn:word" xmlns:m="urn:math"'
    parts = {
        "word/document2.xml": f"<w:d {spaces}><w:body><w:p>{content}</w:p></w:body></w:d>",
        "word/styles.xml": f"<w:styles {spaces}>{STYLES}</w:styles>",
    }
    assert read_document(zipped(tmp_path / "a.docx", parts)) == text


@settings(seeded, max_examples=15)
@given(st.lists(st.from_regex(r"[a-zéж<&“]{1,6}( [a-z.>]{1,6}){0,5}", fullmatch=True), min_size=1))
def test_a_round_trip_through_word(tmp_path_factory, paragraphs):
    path = tmp_path_factory.mktemp("word") / "a.docx"
    save_as_word("\n\n".join(paragraphs), path, INDENTED)
    assert read_document(path).split("\n\n") == paragraphs


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("One.\\\n\\\nTwo.\\line Three.", "One.\n\nTwo.\nThree."),
        (r"{\fonttbl{\f1\fcharset204 Arial;}}\f1\'e4\'e0 \v no\emdash\v0 {\pict\bin2 }}}!", "да !"),
        (
            r"{\pntext\'b7\tab}One\par{\pntext\'b7\tab}Two\par a\cell b\row",
            "- One\n- Two\n\na\n\nb",
        ),
    ],
)
def test_rtf_of_other_editors(tmp_path, source, text):
    assert read(tmp_path / "a.rtf", "{\\rtf1\\ansi " + source + "}") == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<p>One&nbsp;<b>two</b>.</p>\n<p></p><div>Three\nfour.</div>", "One two.\n\nThree four."),
        ("One.<br><br>Two.<br />Three.", "One.\n\nTwo.\nThree."),
        ("&lt;p&gt;One.&lt;/p&gt;&lt;p&gt;Two.&lt;/p&gt;", "One.\n\nTwo."),
        ("I read <i>Emma</i>.\n\nThen <i>Kim</i>.", "I read Emma.\n\nThen Kim."),
        ("I don&#39;t mind R&D.", "I don't mind R&D."),
        ('<ol start="3"><li>a<li><p>b</ol><p hidden>c</p><script>d</script>', "3. a\n4. b"),
        ('<p>One.</p><div><p><a href="#ftnt_ref1">[1]</a> A note.</p></div>', "One."),
        ("<p>" + "<b></i>" * 5000 + "Deep.</p>", "Deep."),
    ],
    ids=range(8),
)
def test_markup_left_in_a_text(tmp_path, source, text):
    assert without_markup(source) == read(tmp_path / "a.txt", source) == text


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and b > c,  then a<b.",
        "Dear <name>,\nthanks for the Q&A.",
        "Start with <p> and end with </p>, or use <br> instead.",
        "In HTML, <p>Hello.</p> makes a paragraph and &amp; an ampersand.",
    ],
)
def test_a_mention_is_not_markup(text):
    assert without_markup(text) == text


@seeded
@given(
    st.lists(
        st.sampled_from(["<p>", "</p>", "<ol>", "</ul>", "<li>", "<b hidden>", "</b>", "<br>", "a"])
    )
)
def test_any_tangle_of_tags_leaves_only_text(pieces):
    text = without_markup("<p>start</p>" + "".join(pieces) + "</p>")
    assert re.fullmatch(r"start(\n{1,2}(- |\d+\. )?a+)*", text)


OLD_FORMAT = b"\xd0\xcf\x11\xe0" + bytes(500)


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        *((f"a.{kind}", b"", "empty") for kind in (*KINDS, "txt")),
        *((f"a.{kind}", bytes(range(256)), "damaged") for kind in (*KINDS, "txt")),
        ("a.docx", OLD_FORMAT + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.docx", OLD_FORMAT, "old format"),
        ("a.docx", b"%PDF-1.4", "end in .pdf"),
        ("a.txt", b"{\\rtf1 Hello}", "end in .rtf"),
        ("a.pdf", b"\xff\xd8\xff\xe0", "picture"),
        ("a.rtf", b"{\\rtf1 \\par}", "no text"),
        ("a.doc", b"x", "Open it in Word"),
        ("a.pages", b"x", "Export To"),
        ("a.gdoc", b"x", "Google Docs"),
        ("a.HEIC", b"x", "picture, so it was not read"),
        ("a.pptx", b"x", "slide show, so it was not read"),
        ("a.mp4", b"x", "not read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_to_do(tmp_path, capfd, name, content, advice):
    with pytest.raises(ValueError, match=advice) as refusal:
        read(tmp_path / name, content)
    assert tmp_path.name not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("kind", ["docx", "odt", "rtf", "pdf"])
def test_half_a_file_is_damaged_and_a_whole_one_needs_no_suffix(tmp_path, kind):
    path = CASES / f"libreoffice/mla.{kind}"
    with pytest.raises(ValueError, match="damaged"):
        read(tmp_path / path.name, path.read_bytes()[: path.stat().st_size // 2])
    assert read(tmp_path / "essay", path.read_bytes()) == read_document(path)


def test_a_locked_odt(tmp_path):
    parts = {"content.xml": "?", "META-INF/manifest.xml": "<manifest:encryption-data/>"}
    with pytest.raises(ValueError, match="password"):
        read_document(zipped(tmp_path / "a.odt", parts))


def test_the_limits_on_unpacked_size(tmp_path):
    swollen = zipped(tmp_path / "a.docx", {"word/document.xml": b"<p/>" * 8_000_000})
    for function in (check_unpacked_size, read_document):
        with pytest.raises(ValueError, match="unpacks to 32 MB"):
            function(swollen)
    with pytest.raises(ValueError, match="too long"):
        read_document(zipped(swollen, {"word/document.xml": b"<p/>" * 2_100_000}))
    with zipfile.ZipFile(tmp_path / "photos.docx", "w") as archive:
        archive.writestr("word/document.xml", "<d><body><p><t>Fine.</t></p></body></d>")
        archive.writestr("word/media/photo.jpg", bytes(40_000_000))
    assert read_document(tmp_path / "photos.docx") == "Fine."
