"""Why a file was not read, and what its owner can do about it."""

AS_DOCX = "Save the essay as .docx, .pdf or .txt."
DAMAGED = (
    "The file is damaged or incomplete, or is not what its name says. If it opens in a word "
    "processor, save it again as .docx. If not, ask for a new copy."
)
EMPTY = "The file is empty. Ask for a new copy."
LOCKED = "The file is locked with a password. Open it with the password and save a copy without."
NO_TEXT = (
    "The document has no text. If the essay is a picture in it, ask for the typed essay, or run "
    "text recognition (OCR) on the picture."
)
TOO_LONG = "The document is too long to read. Save each essay as a file of its own."
OLD_WORD = "This is Word's old format (.doc), which is not read. Open it in Word and save as .docx."
ADVICE = {
    ".doc .dot": OLD_WORD,
    ".pages": "Pages files are not read. Open it in Pages and choose File > Export To > Word.",
    ".gdoc": (
        "A .gdoc file is only a link, so the essay was not read. Open it in Google Docs and choose "
        "File > Download > Microsoft Word."
    ),
    ".jpg .jpeg .png .heic .heif .gif .webp .bmp .tif .tiff": (
        "This is a picture, so it was not read. Ask for the typed essay, or run text recognition "
        "(OCR) on the picture."
    ),
    ".ppt .pptx .pps .ppsx .odp .key .gslides": (
        f"This is a slide show, so it was not read. {AS_DOCX}"
    ),
    ".xls .ods .numbers .gsheet": "This spreadsheet was not read. Save it as .xlsx or .csv.",
    ".zip .rar .7z .gz .tar": "This is an archive, so it was not read. Unpack it first.",
}


class Unreadable(ValueError):
    """Its message is for the user, unlike a library's."""


def advice_for(suffix: str) -> str:
    known = (advice for suffixes, advice in ADVICE.items() if suffix in suffixes.split())
    return next(known, f"This is a {suffix} file, so it was not read. {AS_DOCX}")
