"""Cutting a text into pieces, each a wording of the vocabulary or a lone token."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from .forms import Form, Words, base
from .tokens import Token, normalise, tokenise
from .vocabulary import Kind, Vocabulary

Span = tuple[int, int]

# What a cut is worth. A wording gains 1 for each of its words, so the longest wins. A filler is
# worth a little more outside a wording than inside it, and a word a little less for each affix.
_PER_PIECE, _FILLER, _SKIPPED, _PER_AFFIX, _PER_SLIP, _MEASURE = 0.3, 0.6, 0.59, 0.02, 0.05, 0.05
_TERM, _TERM_WITH_GAP = 0.005, 0.12
_MOST_SKIPPED = 4
_NUMBER, _YEAR = "#", "@"
#: A hyphen between two words, which a wording passes over.
_HYPHEN = (Form("-"),)
_TABLES = ("feelings", "parts", "sides", "changes", "functions", "methods", "measures", "cues")
_GRAMMAR = ("filler", "particle")


class Sense(NamedTuple):
    """One meaning of a wording: an entry of one of the vocabulary's tables."""

    table: str
    name: str
    #: The wording denies the term, as "afebrile" does.
    denies: bool = False
    #: The wording counts only in capitals, as "PE" does.
    capitals: bool = False
    #: The term describes a symptom, as "sudden" does.
    describes: bool = False


@dataclass(slots=True)
class Piece:
    #: The places of its first token, and of the one after its last.
    first: int
    after: int
    start: int
    end: int
    #: Its first token's form.
    form: str
    senses: tuple[Sense, ...] = ()
    cues: frozenset[str] = frozenset()
    filler: bool = False
    joined: bool = False
    negated: bool = False
    misspelt: bool = False

    def names(self, table: str) -> list[str]:
        return [sense.name for sense in self.senses if sense.table == table]

    def has(self, *tables: str) -> bool:
        return any(sense.table in tables for sense in self.senses)

    def cued(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def describes(self) -> bool:
        return any(sense.describes for sense in self.senses)

    @property
    def is_finding(self) -> bool:
        return self.has("terms", "feelings", "given")


@dataclass(slots=True)
class _Branch:
    next: dict[str, _Branch] = field(default_factory=dict)
    senses: list[Sense] = field(default_factory=list)


class _Match(NamedTuple):
    worth: float
    after: int
    senses: tuple[Sense, ...]
    forms: tuple[Form, ...]


class Lexicon:
    def __init__(self, vocabulary: Vocabulary, entries: Iterable[tuple[str, Sense]]) -> None:
        """`entries` are wordings with their senses. The vocabulary gives the small words."""
        cues = vocabulary.tables.cues
        self._fillers, particles, self._fresh = (
            {word for wording in cues[name].wordings() for word in _keys(wording)}
            for name in (*_GRAMMAR, "fresh")
        )
        self._root = _Branch()
        known = set(self._fillers)
        for wording, sense in entries:
            keys = _keys(wording)
            keys[1:-1] = [key for key in keys[1:-1] if key not in particles and key != "-"]
            branch = self._root
            for key in keys:
                branch = branch.next.get(key) or branch.next.setdefault(key, _Branch())
            if keys and sense not in branch.senses:
                branch.senses.append(sense)
            known.update(keys)
        self._words = Words(known, list(cues["unrelated"].wordings()))

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Lexicon:
        return cls(vocabulary, _entries(vocabulary))

    def cut(self, text: str, tokens: Sequence[Token], given: Sequence[Span] = ()) -> list[Piece]:
        """The cut of the highest worth. Each span that is `given` is one piece of that table."""
        forms = [self._forms(text, token) for token in tokens]
        fillers = [
            any(f.firm and f.word in self._fillers and not f.misspelt for f in own) for own in forms
        ]
        fixed = _fixed(tokens, given)
        for first, (_, after, _, _) in fixed.items():
            forms[first:after] = [()] * (after - first)
            fillers[first:after] = [False] * (after - first)
        worth = [0.0] * (len(tokens) + 1)
        best: list[_Match] = []
        for at in reversed(range(len(tokens))):
            options = [fixed.get(at) or _Match(_FILLER * fillers[at], at + 1, (), forms[at][:1])]
            for after, senses, path in self._walk(forms, fillers, self._root, at, (), 0):
                written = text[tokens[at].start : tokens[after - 1].end]
                if match := _judged(written, after - at, after, senses, path):
                    options.append(match)
            chosen = max(options, key=lambda match: match.worth + worth[match.after])
            best.append(_with_parts(chosen, options))
            worth[at] = best[-1].worth + worth[best[-1].after]
        best.reverse()
        pieces, at = [], 0
        while at < len(tokens):
            pieces.append(piece := _piece(tokens, at, best[at], fillers[at]))
            # "Dry cough" is one wording, and its "dry" still marks a new item of a list.
            if piece.has("terms") and not self._fresh.isdisjoint(f.word for f in best[at].forms):
                piece.cues |= {"fresh"}
            at = best[at].after
        return pieces

    def _forms(self, text: str, token: Token) -> tuple[Form, ...]:
        around = text[max(0, token.start - 1) : token.end + 1]
        if token.form == "-" and len(around) == 3 and around[::2].isalnum():
            return _HYPHEN
        if token.is_number:
            year = len(token.form) == 4 and token.form.startswith(("19", "20"))
            return Form(token.form), Form(_YEAR if year else _NUMBER)
        return self._words.forms(token.form, text[token.start : token.end])

    def _walk(
        self,
        forms: Sequence[tuple[Form, ...]],
        fillers: Sequence[bool],
        branch: _Branch,
        at: int,
        path: tuple[Form, ...],
        skipped: int,
    ) -> Iterator[tuple[int, list[Sense], tuple[Form, ...]]]:
        if at == len(forms):
            return
        for form in forms[at]:
            # و inside a wording would join two things into one.
            if (onward := branch.next.get(form.word)) and not (path and form.joined):
                if onward.senses:
                    yield at + 1, onward.senses, (*path, form)
                if onward.next:
                    yield from self._walk(forms, fillers, onward, at + 1, (*path, form), 0)
        passed = fillers[at] or forms[at] is _HYPHEN
        if path and passed and skipped < _MOST_SKIPPED and not forms[at][0].joined:
            yield from self._walk(forms, fillers, branch, at + 1, path, skipped + 1)


def _keys(wording: str) -> list[str]:
    return [key for word in wording.split() for key in _word_keys(word)]


@lru_cache(maxsize=10_000)
def _word_keys(word: str) -> list[str]:
    if word.isalpha() and (word.isascii() or "\u0620" <= min(word) <= max(word) <= "\u064a"):
        return [base(form)] if (form := normalise(word)) else []
    return [base(token.form) for token in tokenise(word)]


def _entries(vocabulary: Vocabulary) -> Iterator[tuple[str, Sense]]:
    for table in (*Kind, *_TABLES):
        for name, entry in getattr(vocabulary.tables, table).items():
            if table == "cues" and name in (*_GRAMMAR, "unrelated"):
                continue
            # A label is a wording too, unless it has others and is one word, such as "Wind".
            plain = table == Kind.SYMPTOM and (entry.made_of or (entry.en and " " not in name))
            labelled = table in (Kind.SYMPTOM, Kind.RESULT, "measures") and not plain
            own = "terms" if isinstance(table, Kind) else table
            for wording in (*entry.wordings(), *[name.lower()] * labelled):
                bare = wording.removeprefix("!").strip()
                capitals = bare.isascii() and bare.isupper()
                yield bare, Sense(own, name, bare != wording, capitals, table == Kind.FEATURE)


def _judged(
    written: str, length: int, after: int, senses: Sequence[Sense], path: tuple[Form, ...]
) -> _Match | None:
    firm, capitals = all(form.firm for form in path), written.isupper()
    kept = tuple(s for s in senses if (firm or s.table != "cues") and (capitals or not s.capitals))
    if not kept:
        return None
    worth = len(path) + _SKIPPED * (length - len(path)) - _PER_PIECE
    worth -= sum(_PER_AFFIX * form.distance + _PER_SLIP * form.misspelt for form in path)
    # Or "cough, blood pressure" without its comma could be coughing blood.
    worth += _MEASURE * (len(path) > 1 and any(sense.table == "measures" for sense in kept))
    # "Lack of appetite" is one term, though "lack of" is a wording too.
    if any(sense.table == "terms" for sense in kept):
        worth += _TERM_WITH_GAP if length > len(path) else _TERM
    return _Match(worth, after, kept, path)


def _with_parts(chosen: _Match, options: Sequence[_Match]) -> _Match:
    """The word "legs" means both sides, and is also the plural of a part."""
    if not any(sense.table in ("sides", "functions") for sense in chosen.senses):
        return chosen
    alike = (sense for other in options if other.after == chosen.after for sense in other.senses)
    parts = (sense for sense in alike if sense.table == "parts")
    return chosen._replace(senses=tuple(dict.fromkeys((*chosen.senses, *parts))))


def _fixed(tokens: Sequence[Token], given: Sequence[Span]) -> dict[int, _Match]:
    fixed, at = {}, 0
    for start, end in sorted(given):
        while at < len(tokens) and tokens[at].end <= start:
            at += 1
        first = at
        while at < len(tokens) and tokens[at].start < end:
            at += 1
        if at > first:
            fixed[first] = _Match(0, at, (Sense("given", f"{start}"),), ())
    return fixed


def _piece(tokens: Sequence[Token], at: int, match: _Match, filler: bool) -> Piece:
    return Piece(
        at,
        match.after,
        tokens[at].start,
        tokens[match.after - 1].end,
        tokens[at].form,
        match.senses,
        frozenset(sense.name for sense in match.senses if sense.table == "cues"),
        filler and match.after == at + 1,
        joined=any(form.joined for form in match.forms[:1]),
        negated=any(form.negated for form in match.forms),
        misspelt=any(form.misspelt for form in match.forms),
    )
