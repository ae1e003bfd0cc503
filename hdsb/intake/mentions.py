"""The terms that a text mentions, each in its context."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from .compose import Composer
from .context import Context, Setting
from .layout import Layout
from .lexicon import Piece, Span
from .vocabulary import PAIN, Kind, Vocabulary, items

AMBIGUOUS = "The list can be read either way."
LIMITED = "It is denied only in part."
NO_METHOD = "The text does not say which test showed it."
LOOSE = "The text does not say plainly where it is."
UNCLEAR = "The word can also mean something else."
_NEARBY = 12
_TOWARDS = ("to", "into", "down", "through", "up", "الي")


@dataclass(frozen=True)
class Mention:
    term: str
    context: Context
    span: Span
    #: The place of the piece at which its context was read, or -1 if a number implies it.
    at: int
    #: Why the reading needs a person's eye, if it does.
    doubt: str = ""
    misspelt: bool = False
    #: For a feature: the symptom that it describes.
    about: str = ""


@dataclass(frozen=True)
class Parsed:
    """A text, cut into pieces and with the setting of each."""

    text: str
    pieces: Sequence[Piece]
    layout: Layout
    settings: Sequence[Setting]
    vocabulary: Vocabulary


def mentions_in(parsed: Parsed, spent: set[int]) -> list[Mention]:
    """In the text's order. `spent` are the places of pieces that named a number."""
    vocabulary, pieces = parsed.vocabulary, parsed.pieces
    found: list[Mention] = []
    placed = set()
    for made in Composer(pieces, vocabulary).compounds():
        if made.feeling not in spent and not (made.loose and parsed.settings[made.feeling].denied):
            placed.add(made.feeling)
            first, last = sorted((made.feeling, made.part))
            denies = any(sense.denies for sense in pieces[made.feeling].senses)
            own = _mention(parsed, made.term, made.feeling, first, last, denies, made.widened)
            found += [replace(mention, doubt=LOOSE) if made.loose else mention for mention in own]
    lone = []
    for at, piece in enumerate(pieces):
        if not piece.senses:
            continue
        terms = [(s.name, s.denies) for s in piece.senses if s.table == "terms"]
        features = [term for term in terms if vocabulary.kinds[term[0]] is Kind.FEATURE]
        if at in spent:
            terms = [term for term in terms if vocabulary.kinds[term[0]] is Kind.HISTORY]
        elif at in placed:
            # The "burning" of "burning feet" is the symptom, and describes no pain.
            terms = features
        elif len(terms) == len(features) and not _is_of_something_else(pieces, at):
            alone = ((vocabulary.recipes.get((s.name,)), s) for s in piece.senses)
            made_alone = [(t, s.denies) for t, s in alone if t and s.table == "feelings"]
            lone += [m for t, d in made_alone[:1] for m in _mention(parsed, t, at, at, at, d)]
        for name, denies in terms:
            found += _mention(parsed, name, at, at, at, denies)
    found = sorted((*found, *lone), key=lambda mention: (mention.at, mention.span))
    return _without_vague(_with_hosts(parsed, found), vocabulary)


def _is_of_something_else(pieces: Sequence[Piece], at: int) -> bool:
    """As in "ضعف المبايض". A pain is a pain wherever it is, and so is a lump."""
    if not {"pain", "lump", "itch", "heat"}.isdisjoint(pieces[at].names("feelings")):
        return False
    if "weakness" in pieces[at].names("feelings") and any(
        p.has("parts") for p in pieces[at + 1 : at + 2]
    ):
        return True  # "A weak heart".
    if "feebleness" in pieces[at].names("feelings"):
        # Nearly anything can be ضعيف, so it must be felt, and stand alone.
        felt = pieces[at].joined or (at and (pieces[at - 1].filler or pieces[at - 1].cues))
        after = pieces[at + 1 : at + 2]
        return not felt or any(p.form.isalpha() and not (p.joined or p.cued("and")) for p in after)
    owner = next((piece for piece in pieces[at + 1 : at + 3] if not piece.filler), None)
    return bool(owner and owner.form.startswith(("ال", "بال")) and not owner.cues)


def _mention(
    parsed: Parsed, name: str, at: int, first: int, last: int, denies: bool, widened: bool = False
) -> Iterator[Mention]:
    pieces, vocabulary, setting = parsed.pieces, parsed.vocabulary, parsed.settings[at]
    term, kind = vocabulary.terms[name], vocabulary.kinds[name]
    if term.stands_for:
        for other in items(term.stands_for):
            meant = other.removeprefix("no ")
            if not vocabulary.terms[meant].stands_for:
                yield from _mention(parsed, meant, at, first, last, denies or meant != other)
        return
    denied = denies or setting.denied
    if denies and setting.denied and any(p.cued("not") for p in pieces[max(0, at - 2) : at]):
        denied = False  # "Not eating well".
    context = setting.context(denied)
    doubt = AMBIGUOUS if setting.ambiguous and not denies else ""
    if first == last and pieces[at].cued("unclear") and not denied:
        doubt = UNCLEAR
    if kind is Kind.HISTORY:
        if setting.other and term.in_family:
            name, context = term.in_family, replace(setting, other=False, past="").context(denied)
        elif setting.past or setting.ended:
            over = setting.past == "previous" or setting.ended
            name = term.in_past if term.in_past and (over or term.only_past) else name
            # An ex-smoker stays one, but last year's pregnancy is over.
            if not over or name in vocabulary.lasting:
                context = replace(setting, past="", ended=False).context(denied)
        elif term.only_past:
            return
    elif term.seen_on:
        methods = _methods(parsed, at)
        if methods and term.seen_on != methods[0]:
            return
        doubt = doubt or ("" if methods or denies else NO_METHOD)
    if context is Context.ABSENT and kind is Kind.SYMPTOM and not denies:
        doubt = doubt or LIMITED * (widened or _is_restricted(parsed, first, last))
    # "It does not radiate to the back" says nothing of the arms.
    if context is Context.ABSENT and kind is Kind.FEATURE and first == last:
        doubt = doubt or LIMITED * any(p.form in _TOWARDS for p in pieces[at + 1 : at + 2])
    misspelt = pieces[first].misspelt or pieces[last].misspelt
    yield Mention(name, context, (pieces[first].start, pieces[last].end), at, doubt, misspelt)


def _methods(parsed: Parsed, at: int) -> list[str]:
    """The tests that the sentence names, the nearest first."""
    near = range(max(0, at - 2 * _NEARBY), min(len(parsed.pieces), at + 4))
    return [
        name
        for place in sorted(near, key=lambda place: abs(place - at))
        if parsed.layout.sentences[place] == parsed.layout.sentences[at]
        and (place < at or parsed.layout.items[place] == parsed.layout.items[at])
        for name in parsed.pieces[place].names("methods")
    ]


def _is_restricted(parsed: Parsed, first: int, last: int) -> bool:
    """As in "no other pain" and "no dizziness when standing"."""
    before, after = parsed.pieces[max(0, first - 1) : first], parsed.pieces[last + 1 : last + 2]
    return any(p.cued("narrowing") for p in before) or any(p.cued("restricting") for p in after)


def _with_hosts(parsed: Parsed, found: Sequence[Mention]) -> list[Mention]:
    """Gives each feature the symptom that it describes, and drops one that describes none."""
    vocabulary = parsed.vocabulary
    hosts = Hosts(parsed, found)
    kept, limited = [], set()
    for mention in found:
        if vocabulary.kinds[mention.term] is not Kind.FEATURE:
            kept.append(mention)
            continue
        term = vocabulary.terms[mention.term]
        host = hosts.of(mention.at, term.of, reaching=bool(term.made_of))
        if host is None or (term.adjoining and abs(host.at - mention.at) > 3):
            continue
        if any(p.cued("eased") for p in parsed.pieces[max(0, mention.at - 2) : mention.at]):
            continue
        context, doubt = mention.context, mention.doubt
        if host.context is not Context.PRESENT:
            if parsed.layout.items[host.at] != parsed.layout.items[mention.at]:
                continue
            # "No chest pain on exertion" leaves open whether there is any at rest.
            context, doubt = host.context, LIMITED
            limited.add(host)
        if not (term.adjoining and context is not Context.PRESENT):
            kept.append(replace(mention, context=context, doubt=doubt, about=hosts.named(host)))
    return [
        replace(m, doubt=LIMITED) if m in limited and m.context is Context.ABSENT else m
        for m in kept
    ]


class Hosts:
    """Finds the symptom that a feature, a score or a duration belongs to."""

    def __init__(self, parsed: Parsed, found: Sequence[Mention]) -> None:
        self._parsed = parsed
        self._symptoms = [m for m in found if parsed.vocabulary.kinds[m.term] is Kind.SYMPTOM]
        self._places = [mention.at for mention in self._symptoms]

    def of(self, at: int, kind: str = "", reaching: bool = False) -> Mention | None:
        """The nearest in its item, or else the last one before it that is present.

        It must be a `kind`. Unless `reaching`, another symptom in the same item claims it.
        """
        layout, lineage = self._parsed.layout, self._parsed.vocabulary.lineage
        index = bisect_left(self._places, at)
        before = self._symptoms[max(0, index - _NEARBY) : index][::-1]
        after = self._symptoms[index : index + 2]
        own = [m for m in (*before, *after) if layout.items[m.at] == layout.items[at]]
        own.sort(key=lambda mention: self._distance(mention, at))
        earlier = [
            m
            for m in before
            if layout.sentences[at] - layout.sentences[m.at] <= 2 and m.context is Context.PRESENT
        ]
        # "Sudden, severe chest pain".
        later = [
            m
            for m in after[:1]
            if m.at - at <= 5 and layout.sentences[m.at] == layout.sentences[at]
        ]
        same = [m for m in earlier if layout.sentences[m.at] == layout.sentences[at]]
        options = own[:1] if own and not reaching else [*own, *same, *later, *earlier]
        return next((m for m in options if not kind or kind in lineage[m.term]), None)

    def named(self, host: Mention) -> str:
        """A bare "the pain" is the last pain that had a place."""
        vocabulary = self._parsed.vocabulary
        if not vocabulary.terms[host.term].vague:
            return host.term
        index = bisect_left(self._places, host.at)
        for other in reversed(self._symptoms[max(0, index - _NEARBY) : index]):
            narrower = other.term != host.term and host.term in vocabulary.lineage[other.term]
            if narrower and other.context is Context.PRESENT:
                return other.term
        return host.term

    def _distance(self, mention: Mention, at: int) -> int:
        first, last = sorted((mention.at, at))
        gap = self._parsed.pieces[first + 1 : min(last + 1, first + _NEARBY)]
        return last - first + _NEARBY * any(p.cued("and", "or") or p.joined for p in gap)


def _without_vague(found: Sequence[Mention], vocabulary: Vocabulary) -> list[Mention]:
    """A bare "the pain" adds nothing to "chest pain", and "no pain" does not take it back."""
    implied = {
        broader
        for mention in found
        if mention.context in (Context.PRESENT, Context.RESOLVED)
        for broader in vocabulary.lineage[mention.term] - {mention.term}
        # An itchy rash is coded as a rash, so its itch is still news.
        if broader == PAIN or len(items(vocabulary.terms[mention.term].is_a)) == 1
    }
    return [m for m in found if not (vocabulary.terms[m.term].vague and m.term in implied)]
