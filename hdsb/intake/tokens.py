"""Text as tokens, each in the one spelling by which it is compared."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

_MARKS = r"\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed"
#: Soft hyphens, joiners and marks of direction, which come along when text is pasted.
_UNSEEN = r"\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_ARABIC = r"\u0620-\u064a\u066e-\u06d3\ufb50-\ufdff\ufe70-\ufefc"
_LETTER = rf"[^\W\d_{_ARABIC}]"
_TOKEN = re.compile(
    rf"[{_ARABIC}][{_ARABIC}{_MARKS}{_UNSEEN}]*"
    rf"|{_LETTER}(?:{_LETTER}|[{_MARKS}{_UNSEEN}]|['’`](?={_LETTER}))*"
    r"|\d+(?:[.,٫٬]\d+)*"
    r"|\r\n?|[\n\u2028\u2029]"
    rf"|[^\s_{_MARKS}{_UNSEEN}]"
)
_DROPPED = re.compile(rf"[{_MARKS}{_UNSEEN}ـء'’`]")
# Dialects also write ظ, ذ and ث as they say them.
_SPOKEN = str.maketrans("ظذث", "ضدت")
_VARIANTS = str.maketrans(
    "ٱىیةۀھکگڨڭڤچپ،؛؟٫٬٪–—−‐‑\r\u2028\u2029", "اييهههكقققفجب,;?.,%-----\n\n\n"
)
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬٪", "01234567890123456789.,%")
# The doubled ل of "اللسان" is the article's and the word's own.
_ARABIC_REPEAT = re.compile(r"([^ل])\1+|(?<!ا)(ل)ل+|(?<=ال)(ل)ل+")
_DECORATION = re.compile(rf"[{_MARKS}{_UNSEEN}ـ]")
_ELONGATION = re.compile(r"(.)\1{2,}")
_LATIN_REPEAT = re.compile(r"([a-z])\1{2,}")
_BRITISH = re.compile(r"(?<=.)ae(?=[a-z]{2})|(?:^|(?<=[hn]))oe(?=a|[a-z]{3})")


@dataclass(frozen=True, slots=True)
class Token:
    """A word, number or sign. `start` and `end` are its place in the text."""

    form: str
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.form[0].isalpha()

    @property
    def is_number(self) -> bool:
        return self.form[0].isdigit()


def is_arabic(word: str) -> bool:
    return "\u0620" <= word[:1] <= "\u06d3"


def plain_digits(text: str) -> str:
    """The text with Western digits. Every character keeps its place."""
    return text.translate(_DIGITS)


def tokenise(text: str) -> list[Token]:
    forms = ((normalise(match[0]), match) for match in _TOKEN.finditer(text))
    return [Token(form, *match.span()) for form, match in forms if form]


def words_of(text: str) -> list[str]:
    """The words alone: Altibbi's preprocessing, less its removal of English."""
    return [token.form for token in tokenise(text) if token.is_word]


def written_words(text: str) -> list[str]:
    """The words as they are spelt, less diacritics and elongation."""
    bare = _DECORATION.sub("", unicodedata.normalize("NFKC", text))
    return [_ELONGATION.sub(r"\1", word) for word in _TOKEN.findall(bare) if word[0].isalpha()]


@lru_cache(maxsize=50_000)
def normalise(token: str) -> str:
    """Without case, diacritics, elongation, letter variants and British spelling."""
    if token.isascii() and token.isalpha():
        return _BRITISH.sub("e", _LATIN_REPEAT.sub(r"\1\1", token.lower()))
    # Decomposing turns أ, إ, آ, ؤ and ئ into a bare letter and a mark.
    form = unicodedata.normalize("NFKD", token.casefold().replace("œ", "e").replace("æ", "e"))
    form = plain_digits(_DROPPED.sub("", form)).translate(_VARIANTS).strip(" ")
    if is_arabic(form):
        # "مما" must not turn into the denial "ما".
        return form if form == "مما" else _ARABIC_REPEAT.sub(r"\1\2\3", form).translate(_SPOKEN)
    return "\n" if form[:1] == "\n" else _BRITISH.sub("e", _LATIN_REPEAT.sub(r"\1\1", form))
