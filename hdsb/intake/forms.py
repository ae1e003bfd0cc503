"""From a word as it is written to the words of the vocabulary that it may be."""

import gzip
import re
from collections.abc import Collection, Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

import msgspec

from ..network.derived import cached_method
from .tokens import is_arabic, written_words

#: Prepositions, and the dialects' marks of the present tense, each with what takes its place.
_PREFIXES = (("", ""), ("ب", ""), ("ل", ""), ("ك", ""), ("ب", "ا"))
_PREFIXES_OF_ARTICLE = ("عال", "هال", "فال")
_PRONOUNS = ("ي", "ه", "ها", "ك", "ين", "يه")
_SUFFIXES = (*_PRONOUNS, "ني", "و", "ا", "ات", "ان", "وني", "يا", "يها")
#: "Pains", which only looks as if it had the article.
_PAINS = "الام"
_NEGATED = re.compile(r"(?:ما?)?(.{3,})ش")
_SILENT = re.compile(r"(?<=.)[aeiouyh]")
_DOUBLED = re.compile(r"(.)\1")
_CLITICS = ("و", "ف", "ب", "ل", "ال", "لل", "وال", "بال")
_ELONGATED = re.compile(r"aa|ii|uu|hh|yy")
_LONGEST = 30


class Form(NamedTuple):
    word: str
    #: How many affixes or slips lie between it and what was written.
    distance: int = 0
    #: It came with و, "and".
    joined: bool = False
    #: It came inside ما…ش.
    negated: bool = False
    misspelt: bool = False

    @property
    def firm(self) -> bool:
        """Whether it can be trusted as a small word, which many longer words seem to contain."""
        return self.distance <= self.joined or len(self.word) >= 4


def base(word: str) -> str:
    """Without the Arabic article. The vocabulary's words are kept in this form."""
    return word[2:] if word.startswith("ال") and len(word) >= 4 and word != _PAINS else word


class Words:
    """The words of a vocabulary."""

    def __init__(self, known: Collection[str], unrelated: Collection[str]) -> None:
        """`unrelated` are words, as spelt, that look known only in their normal form."""
        self._known = known
        self._unrelated = {clitic + word for word in unrelated for clitic in ("", *_CLITICS)}
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(known):
            if len(word) >= (5 if is_arabic(word) else 4):
                self._by_initial.setdefault(word[0], []).append(word)
        self.forms = cached_method(self._forms, 50_000)

    def _forms(self, word: str, written: str) -> tuple[Form, ...]:
        """Likeliest first. `word` is `written`, normalised."""
        if len(word) > _LONGEST or written in self._unrelated:
            return ()
        guesses = sorted(_arabic(word) if is_arabic(word) else _english(word), key=lambda f: f[1])
        found: dict[str, Form] = {}
        for form in guesses:
            if form.word in self._known:
                found.setdefault(form.word, form)
        # In "المني" the ال is the article, and not the start of "الم".
        if len(base(word)) in range(3, len(word)) and base(word) in found:
            found = {stem: form for stem, form in found.items() if stem != word[:3]}
        # A short word in capitals is an abbreviation, and not a slip.
        if found or not word.isalpha() or (written.isupper() and len(word) <= 5):
            return tuple(found.values())
        stems = [form for form in guesses if word.endswith(form.word) and form.distance <= 2]
        near = [f._replace(word=w, misspelt=True) for f in stems for w in self._near(f.word)][:3]
        if not near or _is_a_word(written):
            return ()
        return (*near, *(f._replace(misspelt=True) for f in self._forms(near[0].word, "")[1:]))

    def _near(self, word: str) -> list[str]:
        """One slip away, or in English the same consonants. The first letter must be right."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if len(word) < (5 if is_arabic(word) else 4):
            return []
        words = self._by_initial.get(word[0], [])
        close = process.extract(word, words, scorer=OSA.distance, score_cutoff=3, limit=8)
        sound = _consonants(word) if word.isascii() and len(word) >= 6 else None
        return [
            other
            for other, slips, _ in close
            if (slips == 1 and max(len(word), len(other)) > 4)
            or (slips == 1 and sorted(word) == sorted(other))
            or (len(other) >= 6 and _consonants(other) == sound)
        ]


def _english(word: str) -> Iterator[Form]:
    yield Form(word)
    if len(word) > 3 and word.endswith("s"):
        yield Form(word[:-1], 1)
        if word.endswith(("shes", "ches", "sses", "ies")):
            yield Form(word[:-3] + "y" if word.endswith("ies") else word[:-2], 1)
    # What is left of "paaain" and "sooore".
    yield from (Form(word[: m.start()] + word[m.end() - 1 :], 0) for m in _ELONGATED.finditer(word))


def _arabic(word: str) -> Iterator[Form]:
    starts = [Form(word)]
    if word[0] == "و" or (word[0] == "ف" and len(word) > 3):
        starts.append(Form(word[1:], 1, joined=word[0] == "و"))
    for start in list(starts):
        if negated := _NEGATED.fullmatch(start.word):
            starts.append(Form(negated[1], start.distance + 2, start.joined, negated=True))
    for start in starts:
        rests = [
            (put + start.word[len(prefix) :], bool(prefix))
            for prefix, put in _PREFIXES
            if start.word.startswith(prefix)
        ]
        if start.word.startswith(_PREFIXES_OF_ARTICLE) and len(start.word) > 5:
            rests.append((start.word[1:], True))
        for rest, prefixed in rests:
            for stem in dict.fromkeys((base(rest), base(base(rest)), rest)):
                for bare, suffixed in _without_suffix(stem):
                    if len(bare) > 1 or bare == word:
                        distance = start.distance + prefixed + suffixed
                        yield start._replace(word=bare, distance=distance)


def _without_suffix(word: str) -> Iterator[tuple[str, bool]]:
    yield word, False
    for suffix in _SUFFIXES:
        stem = word.removesuffix(suffix)
        if stem != word and len(stem) >= (2 if suffix in _PRONOUNS else 3):
            yield stem, True
            # ة turns into ت before a pronoun, and drops before the plural's ات.
            if stem.endswith("ت") or suffix == "ات":
                yield stem.removesuffix("ت") + "ه", True


def _consonants(word: str) -> str:
    return _DOUBLED.sub(r"\1", _SILENT.sub("", word.replace("ph", "f")))


def _is_a_word(written: str) -> bool:
    """A word of the language is never taken for a slip: "couch" is not "cough"."""
    word = "".join(written_words(written)).casefold().replace("’", "'")
    if not is_arabic(word):
        return word in dictionary("en")
    stems = {word, *(word[size:] for size in (1, 2, 3) if word[:size] in _CLITICS)}
    stems |= {stem[:-1] + {"ه": "ة", "ي": "ى", "ى": "ي"}.get(stem[-1], stem[-1]) for stem in stems}
    stems |= {alef + stem[1:] for stem in stems if stem[0] in "اأإ" for alef in "اأإ"}
    return any(stem in dictionary("ar") for stem in stems)


@cache
def dictionary(language: str) -> Collection[str]:
    """pyspellchecker's word list. Its own loader also prepares what is not needed here."""
    file = resources.files("spellchecker") / "resources" / f"{language}.json.gz"
    return msgspec.json.decode(gzip.decompress(file.read_bytes()), type=dict[str, int])
