"""Joining what is felt to where it is felt: "pain and swelling in my left knee and ankle"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from .lexicon import Piece
from .tokens import is_arabic
from .vocabulary import Kind, Vocabulary

#: The unknown words that may lie between the two, with the feeling first and with it last.
_BEFORE_PART, _AFTER_PART = 3, 1
_LONGEST_GAP, _LONGEST_LIST = 9, 12
_APART = ("but", "and", "or", "inert", "relative", "child", "supposing", "presenting")


@dataclass(frozen=True)
class Compound:
    term: str
    #: The places of the feeling and the part. Context is read at the feeling.
    feeling: int
    part: int
    #: The term is wider than what was said, as "rash" is for "rash on the left arm".
    widened: bool
    #: Nothing but nearness ties the two.
    loose: bool = False


class Composer:
    def __init__(self, pieces: Sequence[Piece], vocabulary: Vocabulary) -> None:
        self._pieces, self._vocabulary = pieces, vocabulary
        self._places = [
            at
            for at, piece in enumerate(pieces)
            if piece.has("feelings") or (piece.has("parts") and not self._yields(at))
        ]
        self._order = {at: index for index, at in enumerate(self._places)}

    def compounds(self) -> list[Compound]:
        found: list[Compound] = []
        bonds = self._bonds()
        bonded = {at for bond in bonds for at in bond}
        for feeling, part in bonds:
            away = 1 if part > feeling else -1
            parts = [part, *self._beside(part, away, "parts", bonded)]
            shared = not self._only_leads(feeling)
            feelings = [
                feeling,
                *(self._beside(feeling, -away, "feelings", bonded) if shared else ()),
            ]
            sides = [self._side(feeling, part) for part in parts]
            names = [self._pieces[part].names("parts") for part in parts]
            for part, side, name in zip(parts, sides, names, strict=True):
                # "The left arm and the right arm".
                side = "both" if side and names.count(name) > 1 else side
                found += filter(None, (self._make(each, part, side) for each in feelings))
        return [*found, *self._loose(found), *self._changes()]

    def _loose(self, found: Sequence[Compound]) -> Iterator[Compound]:
        """A pain with no part of its own is put in the nearest: "my knee is red and it hurts"."""
        placed = {made.feeling for made in found}
        for at in self._places:
            if at not in placed and "pain" in self._pieces[at].names("feelings"):
                near = [p for step in (-1, 1) for p in self._nearest(at, step, "parts")]
                part = min(near, key=lambda place: abs(place - at), default=None)
                if part is not None and (made := self._make(at, part)):
                    yield replace(made, loose=True)

    def _changes(self) -> Iterator[Compound]:
        """A change with a function of the body, in either order: "my appetite has been poor"."""
        pieces, recipes = self._pieces, self._vocabulary.recipes
        for at, piece in enumerate(pieces):
            terms = (
                (recipes.get((change, function)), place)
                for change in piece.names("changes")
                for step in (1, -1)
                for place in self._nearest(at, step, "functions")
                if self._is_its_function(at, place)
                for function in pieces[place].names("functions")
            )
            if found := next(((term, place) for term, place in terms if term), None):
                yield Compound(found[0], at, found[1], False)

    def _is_its_function(self, change: int, function: int) -> bool:
        pieces, (first, last) = self._pieces, sorted((change, function))
        if any(piece.has("feelings", "parts") for piece in pieces[first + 1 : last]):
            return False
        # It has another subject in "pain worse with walking", and object in "زيادة الضغط".
        arabic = is_arabic(pieces[change].form)
        if change == first and change and pieces[change - 1].is_finding and not arabic:
            return False
        after = pieces[last + 1 : last + 2] if change == last else []
        if any(not p.joined and p.has("feelings", "measures", "terms") for p in after):
            return False
        return self._is_clear(first, last, (*_APART, "boundary"), 1)

    def _nearest(self, at: int, step: int, table: str) -> Iterator[int]:
        """The first piece of a table one way, within the clause."""
        for place in range(at + step, at + step * _LONGEST_GAP, step):
            if not 0 <= place < len(self._pieces):
                return
            piece = self._pieces[place]
            if piece.has(table):
                yield place
                return
            apart = piece.has("terms") or piece.cued("boundary", "not") or self._only_leads(place)
            if apart or piece.form in ".;!?\n,":
                return

    def _yields(self, at: int) -> bool:
        """Whether a part such as "joint" only goes with the one beside it, as in "knee joint"."""
        parts = self._vocabulary.tables.parts
        if not all(parts[name].vague for name in self._pieces[at].names("parts")):
            return False
        after = next((p for p in self._pieces[at + 1 : at + 4] if not p.filler), None)
        beside = [self._pieces[at - 1]] if at and not self._pieces[at].joined else []
        beside += [after] if after and not after.joined else []
        return any(not parts[name].vague for piece in beside for name in piece.names("parts"))

    def _bonds(self) -> list[tuple[int, int]]:
        """Each feeling with the part that is its own. No piece is in two."""
        bonds: list[tuple[int, int]] = []
        taken: set[int] = set()
        for index, (one, other) in enumerate(pairwise(self._places)):
            if one in taken:
                continue
            third = self._places[index + 2] if index + 2 < len(self._places) else None
            if self._leads(one, other) and not self._is_taken_by(one, other, third):
                bonds.append((one, other))
            elif self._follows(one, other) and not (
                # In Arabic the feeling comes first, if it has a part to come before.
                third and is_arabic(self._pieces[other].form) and self._leads(other, third)
            ):
                bonds.append((other, one))
            else:
                continue
            taken.update((one, other))
        return bonds

    def _is_taken_by(self, feeling: int, part: int, third: int | None) -> bool:
        """In "burning chest pain" the chest is the pain's, but not in "pain in chest radiating"."""
        return (
            third == part + 1
            and not is_arabic(self._pieces[part].form)
            and not any(piece.cued("preposition") for piece in self._pieces[feeling:part])
            and not self._only_leads(feeling)
            and self._follows(part, part + 1)
        )

    def _only_leads(self, at: int) -> bool:
        feelings = self._vocabulary.tables.feelings
        return any(feelings[name].leads for name in self._pieces[at].names("feelings"))

    def _leads(self, feeling: int, part: int) -> bool:
        pieces, parts = self._pieces, self._vocabulary.tables.parts
        act = any(parts[name].act for name in pieces[part].names("parts"))
        apart = (*_APART, "denial", "list_denial", "not", *(() if act else ("boundary",)))
        gap = pieces[feeling + 1 : part]
        # "Chest pain. Location: …" aside, English needs its preposition to reach over a word.
        reach = _BEFORE_PART if any(p.cued("preposition") for p in gap) else 1
        return self._is_clear(feeling, part, apart, reach) and bool(self._make(feeling, part))

    def _follows(self, part: int, feeling: int) -> bool:
        apart = (*_APART, "boundary", "with", "denial", "list_denial")
        return (
            not self._only_leads(feeling)
            and self._is_clear(part, feeling, apart, _AFTER_PART)
            and bool(self._make(feeling, part))
        )

    def _is_clear(self, one: int, other: int, apart: Sequence[str], reach: int) -> bool:
        if other - one > _LONGEST_GAP or self._pieces[other].joined:
            return False
        unknown = 0
        for piece in self._pieces[one + 1 : other]:
            if piece.cued(*apart) or self._is_symptom(piece) or piece.has("measures"):
                return False
            # Adjectives may be joined: "الم شديد ومستمر في الصدر".
            if piece.joined and (not piece.filler or piece.cued("affirmed")):
                return False
            if not (piece.form[0].isalnum() or piece.filler or piece.form in "-:("):
                return False
            unknown += not (piece.filler or piece.senses or piece.form in "-:(")
        return unknown <= reach

    def _is_symptom(self, piece: Piece) -> bool:
        return any(self._vocabulary.kinds[n] is not Kind.FEATURE for n in piece.names("terms"))

    def _beside(self, at: int, step: int, table: str, bonded: set[int]) -> Iterator[int]:
        """The free pieces of a table that are listed with the one at `at`, going one way."""
        start = self._order[at]
        index = start + step
        while 0 <= index < len(self._places) and abs(index - start) <= _LONGEST_LIST:
            other = self._places[index]
            piece = self._pieces[other]
            if other in bonded or not piece.has(table):
                return
            first, last = sorted((at, other))
            gap = self._pieces[first + 1 : min(last, first + _LONGEST_GAP)]
            joins = [p for p in gap if p.cued("and", "or") or p.form == "," or p.joined]
            if any(
                p.cued("affirmed", "with")
                or not (p.filler or p.has("sides", "parts") or p in joins)
                for p in gap
            ):
                return
            listed = bool(joins) or self._pieces[last].joined
            if table == "feelings":
                if self._only_leads(other) or (piece.describes and not listed):
                    return
            elif step > 0 and joins and self._starts_a_clause(other):
                return
            yield other
            at, index = other, index + step

    def _starts_a_clause(self, part: int) -> bool:
        """As "abdomen" does in "pain in the chest, abdomen soft"."""
        after = self._pieces[part + 1 : part + 2]
        comma = any(piece.form == "," for piece in self._pieces[max(0, part - 3) : part])
        return any(
            p.form in ("is", "was", "are", "were", "has", ":")
            or p.cued("normal", "not", "non")
            or (comma and p.form.isalpha() and not (p.senses or p.filler))
            for p in after
        )

    def _make(self, feeling: int, part: int, side: str = "") -> Compound | None:
        recipes = self._vocabulary.recipes
        for name in self._pieces[part].names("parts"):
            line = self._vocabulary.enclosing(name)
            for depth, where in enumerate(line):
                for what in self._pieces[feeling].names("feelings"):
                    sided = recipes.get((what, where, side))
                    if term := sided or recipes.get((what, where)):
                        return Compound(
                            term, feeling, part, depth > 0 or (side == "one" and not sided)
                        )
            for what in self._pieces[feeling].names("feelings"):
                term = recipes.get((what,))
                if term and line[-1] == "body" and not self._vocabulary.tables.feelings[what].local:
                    return Compound(term, feeling, part, True)
        return None

    def _side(self, feeling: int, part: int) -> str:
        """Either "one", "both" or blank, from the words next to the part."""
        pieces = self._pieces
        near = list(pieces[part : part + 1])
        arabic = is_arabic(pieces[part].form)
        for piece in (
            pieces[part + 1 : part + 3] if arabic else pieces[max(0, part - 4) : part][::-1]
        ):
            if not (
                piece.filler or piece.has("sides") or piece.cued("and") or piece is pieces[feeling]
            ):
                break
            near.append(piece)
        if not arabic:
            last = max(part, feeling)
            near += [p for p in pieces[last + 1 : last + 2] if "both" in p.names("sides")]
        sides = [name for piece in near for name in piece.names("sides")]
        return "both" if "both" in sides or len(sides) > 1 else "".join(sides)
