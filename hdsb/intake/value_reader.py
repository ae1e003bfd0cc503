"""The numbers in a text: vital signs, laboratory values, age, a pain score and time since onset."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..network.units import convert
from .ages import age_at, sex_at
from .context import Context
from .doubts import doubt_of_age, doubt_of_named, doubt_of_onset, doubt_of_unnamed, may_be_given
from .forms import base
from .lexicon import Piece
from .mentions import Hosts, Mention, Parsed
from .quantities import Quantities, Quantity, first_number
from .tokens import Token
from .values import AGE, ONSET, SEVERITY, Value, units_for
from .vocabulary import Measured

LEVELS = ("normal", "high", "low")
_MOST_BETWEEN, _MOST_IN_SERIES = 6, 12
_SIGNS = frozenset(":=-(~@≈")
_THEN = frozenset(",->→():")
_IONS = ("k", "na")
_WITHOUT = ("off", "without", "no", "بدون")
_DELIVERED = ("oxygen", "o", "venturi", "fio")


class ValueReader:
    def __init__(self, parsed: Parsed, tokens: Sequence[Token], quantities: Quantities) -> None:
        self._parsed, self._tokens, self._quantities = parsed, tokens, quantities
        self._measures = parsed.vocabulary.tables.measures
        self._treatments = quantities.treatments
        self._piece_at = [at for at, p in enumerate(parsed.pieces) for _ in range(p.first, p.after)]
        self._used: set[int] = set()
        #: The places of the pieces that turned out to name a number, and so are no symptom.
        self.spent: set[int] = set()
        #: What the numbers say besides: a sex, or a fever.
        self.implied: list[Mention] = []

    def named(self) -> list[Value]:
        """The values that follow a name, or whose unit says what they are."""
        found: list[Value] = []
        for at, piece in enumerate(self._parsed.pieces):
            for name in piece.names("measures")[:1] if piece.first not in self._used else ():
                found += self._after_name(at, name) or self._level(at, name)
        for place, token in enumerate(self._tokens):
            if token.is_number and place not in self._used:
                found += self._unnamed(place)
        self.implied += [mention for value in found for mention in self._symptom_of(value)]
        return [self._dated(value) for value in found]

    def _dated(self, value: Value) -> Value:
        """Yesterday's or the usual number is not the present one."""
        if value.context is not Context.PRESENT or value.measure == AGE:
            return value
        pieces, items = self._parsed.pieces, self._parsed.layout.items
        first, last = (bisect_left(pieces, end, key=lambda p: p.start) for end in value.span)
        for places in (range(first - 1, max(-1, first - 4), -1), range(last, len(pieces))[:4]):
            for place in places:
                piece = pieces[place]
                if items[place] != items[first] or piece.cued("now", "lasting", "and"):
                    break
                if piece.cued("earlier", "past_after"):
                    return replace(value, context=Context.PAST)
        return value

    def of_symptoms(self, hosts: Hosts) -> Iterator[Value]:
        """Pain scores and durations."""
        tokens, after = self._tokens, 0
        for place in range(len(tokens)):
            found = self._at(place) if place >= after and place not in self._used else None
            if found is None:
                continue
            at, after = self._piece_at[place], found.after
            before = {token.form for token in tokens[max(0, place - 3) : place]}
            if (
                found.number.endswith("/10")
                and not found.unit
                and before.isdisjoint(("/", "on", "since"))
            ):
                name, host = SEVERITY, hosts.of(at, "Pain", reaching=True)
            elif found.is_time and self._is_duration(place, found):
                name, host = ONSET, hosts.of(at)
            else:
                continue
            if host and host.context is Context.PRESENT and self._context(at) is Context.PRESENT:
                doubt = doubt_of_onset(self._parsed, host.at, at) * (name == ONSET)
                for value in self._values(name, at, tokens[place].start, found):
                    yield replace(value, about=hosts.named(host), doubt=doubt)

    def _at(self, place: int, signed: bool = False) -> Quantity | None:
        if place >= len(self._tokens):
            return None
        return self._quantities.at(self._parsed.text, self._tokens, place, signed)

    def _context(self, at: int) -> Context:
        """A denial does not reach a number, and nor does "history of"."""
        setting = self._parsed.settings[at]
        past = setting.past * (setting.past == "previous")
        return replace(setting, past=past, ended=False, doubted=False).context(denied=False)

    def _values(self, name: str, at: int, start: int, found: Quantity) -> list[Value]:
        value = Value(
            name, self._context(at), (start, found.end), found.number, found.unit, time=found.time
        )
        return [value, replace(value, number=found.up_to)] if found.up_to else [value]

    def _after_name(self, at: int, name: str) -> list[Value]:
        piece, measured, tokens = self._parsed.pieces[at], self._measures[name], self._tokens
        signed = min(low for low, _ in measured.units.values()) < 0
        # The plus of "K+ 4.1" is the ion's charge, and no "and".
        charged = piece.form in _IONS and self._parsed.text.startswith("+", piece.end)
        place = begin = self._after_reference(piece.after + charged)
        timeless = name not in (AGE, ONSET) and not (piece.is_finding or piece.cued("unclear"))
        while (
            found := self._at(place, signed and tokens[place - 1].end < self._start(place))
        ) is None or (found.is_time and timeless):
            if place - begin > _MOST_BETWEEN or place == len(tokens):
                return []
            between = self._parsed.pieces[self._piece_at[place]]
            if found:
                place = found.after  # "Troponin at 6 hours 120".
            elif tokens[place].is_number and self._form(place + 1) == ":":
                place += 3  # "BP at 14:05 85/50".
            elif tokens[place].form in _SIGNS or between.cued("before_number", "now"):
                place = between.after
            else:
                return []
            place = min(place, len(tokens))
        if not self._fits(piece, name, found) or self._is_no_value(at, found):
            return []
        self.spent.add(at)
        number_at = self._piece_at[place]
        values: list[Value] = []
        start, previous = piece.start, piece.first
        while found:
            self._used.update(range(place, found.after))
            treatment, after = self._treatment(measured, found.after, None if values else previous)
            doubt = doubt_of_named(self._parsed, at, number_at, found)
            own = self._values(name, at, start, found)
            values += [replace(value, treatment=treatment, doubt=doubt) for value in own]
            place, found = self._next_in_series(measured, found, after)
            start, number_at = self._start(place), self._piece_at[place] if found else 0
            # "Previously 120, now 80": the later number has a setting of its own.
            if found and any(p.cued("now") for p in self._parsed.pieces[number_at - 2 : number_at]):
                at = number_at
        if name == AGE:
            self._sex_after(values[-1].span[1], at)
            if self._form(piece.first - 1) in ("at", "since", "from", "by", "في", "مند", "من"):
                return [replace(value, context=Context.PAST) for value in values]
        return values

    def _after_reference(self, place: int) -> int:
        """Past the brackets of "D-dimer (normal <500): 1200"."""
        if self._form(place) in ("(", "[") and place + 1 < len(self._tokens):
            first = self._parsed.pieces[self._piece_at[place + 1]]
            forms = [token.form for token in self._tokens[place : place + 2 * _MOST_IN_SERIES]]
            end = next((place + i + 1 for i, form in enumerate(forms) if form in ")]"), place)
            if first.cued("reference") or self._at(end + (self._form(end) in _SIGNS)):
                return end
        return place

    def _is_no_value(self, at: int, found: Quantity) -> bool:
        """A limit that is denied, as in "no fever over 38", or the oxygen of "O2 40% by mask"."""
        pieces, setting = self._parsed.pieces, self._parsed.settings[at]
        if found.number[0] in "<>" and setting.denied:
            return pieces[at].is_finding or not self._parsed.settings[at - 1].denied
        means = self._form(found.after + (self._form(found.after) in ("by", "via", "face")))
        return may_be_given(pieces[at], found) and self._treatments.get(base(means)) == "oxygen"

    def _form(self, place: int) -> str:
        return self._tokens[place].form if 0 <= place < len(self._tokens) else ""

    def _start(self, place: int) -> int:
        return self._tokens[place].start if place < len(self._tokens) else len(self._parsed.text)

    def _fits(self, piece: Piece, name: str, found: Quantity) -> bool:
        """A wrong number after a clear name is kept, to be queried, but not after "T"."""
        measured = self._measures[name]
        usual = next(iter(measured.units))
        if found.is_time != (convert(1, usual, "h") is not None) and (found.is_time or found.unit):
            return False
        unclear = piece.is_finding or piece.end - piece.start == 1 or piece.cued("unclear")
        if not unclear:
            return True
        # "On O2 28%" is a treatment.
        if self._form(piece.first - 1) == "on":
            return False
        fitting = [
            u for u in measured.units if not found.unit or convert(1, found.unit, u) is not None
        ]
        paired = measured.paired and "/" in found.number
        return paired or not set(fitting).isdisjoint(units_for(measured, found.number))

    def _treatment(self, measured: Measured, after: int, name_at: int | None) -> tuple[str, int]:
        """What it was taken under, from the rest of its item or else from before its name."""
        if not measured.treatment:
            return "", after
        ahead = range(after, min(len(self._tokens), after + _MOST_BETWEEN))
        behind = range(name_at - 1, max(-1, name_at - _MOST_BETWEEN), -1) if name_at else ()
        for places in (ahead, behind):
            under = False
            for place in places:
                form, piece = self._form(place), self._parsed.pieces[self._piece_at[place]]
                named = self._treatments.get(base(form))
                if named in (measured.treatment, "none"):
                    untreated = named == "none" or self._form(place - 1) in _WITHOUT
                    return "" if untreated else measured.treatment, max(after, place + 1)
                # "92%, on 28% oxygen" and "on oxygen, sats 92%" are each one statement.
                under = under or "on" in (form, self._form(place + 1) * (form == ","))
                passed = under if places is ahead else self._is_given(place, name_at)
                if form in (".;\n" if passed else ",.;\n%") or piece.has("measures"):
                    break
                if piece.is_finding:
                    break
        return "", after

    def _is_given(self, comma: int, name_at: int | None) -> bool:
        """Whether the item just before a name is only a treatment, with no value of its own."""
        if comma + 1 != name_at:
            return False
        for place in range(comma - 1, max(-1, comma - _MOST_BETWEEN), -1):
            if self._form(place) == "on":
                return not {place - 1, place - 2} & self._used
        return False

    def _next_in_series(
        self, measured: Measured, last: Quantity, place: int
    ) -> tuple[int, Quantity | None]:
        """The 96 of "sats 88% on air, 96% on oxygen": a number of the same shape, with no name."""
        stop, linked, strayed = min(len(self._tokens), place + _MOST_IN_SERIES), False, False
        while place < stop:
            form = self._form(place)
            found = self._at(place) if form[0].isdigit() else None
            if found and found.is_time and not last.is_time:
                place = found.after  # "10 ng/L, at 3 hours 120 ng/L".
                continue
            if found:
                same = found.unit == last.unit or (linked and not found.unit)
                alike = same and ("/" in found.number) == ("/" in last.number)
                # "95%, EF 30%" is another thing's number, and "88%, 40% oxygen" a treatment.
                delivered = self._form(found.after) in _DELIVERED or found.unit in ("L", "l")
                alike = alike and not (strayed or delivered)
                marked = linked or bool(last.unit) or (measured.paired and "/" in last.number)
                fits = alike and marked and not last.is_time and units_for(measured, found.number)
                if fits or not delivered:
                    return place, found if fits else None
            piece = self._parsed.pieces[self._piece_at[place]]
            treats = base(form) in self._treatments
            ends = form in ".!?\n" and not self._is_now(piece.after)
            if ends or (piece.has("measures") and not treats) or piece.is_finding:
                break
            if piece.cued("now", "again") or (form in (">", "→", "to") and not strayed):
                linked, strayed = True, False
            elif form in ",;":
                linked = strayed = False
            elif not (form in _THEN or piece.cued("before_number", "then") or treats):
                linked, strayed = False, True
            place = piece.after
        return place, None

    def _is_now(self, place: int) -> bool:
        return place < len(self._tokens) and self._parsed.pieces[self._piece_at[place]].cued("now")

    def _level(self, at: int, name: str) -> list[Value]:
        pieces = self._parsed.pieces
        if (
            pieces[at].has("terms")
            or pieces[at].end - pieces[at].start == 1
            or name in (AGE, ONSET)
        ):
            return []
        if pieces[at].has("feelings") and any(p.has("parts") for p in pieces[at + 1 : at + 3]):
            return []
        after = (p for p in pieces[at + 1 : at + 4] if not (p.filler or p.form in _SIGNS))
        for piece in (*pieces[max(0, at - 1) : at], next(after, None)):
            level = next((level for level in LEVELS if piece and piece.cued(level)), "")
            if piece and level and piece.first not in self._used and not piece.joined:
                if self._parsed.settings[at].denied and piece.form not in ("negative", "neg"):
                    return []
                # "Dropped by 30" is a change, and "(normal <14)" a laboratory's limit.
                if self._form(piece.after) in ("by", "from", "range", "<", ">"):
                    return []
                self.spent.add(at)
                self._used.add(piece.first)
                span = min(piece.start, pieces[at].start), max(piece.end, pieces[at].end)
                return [Value(name, self._context(at), span, level=level)]
        return []

    def _unnamed(self, place: int) -> list[Value]:
        found, last = self._at(place), self._form(place - 1)
        # It may be the rest of a date or a time.
        if found is None or last == "/" or (last == ":" and self._form(place - 2).isdigit()):
            return []
        values = self._age(place, found)
        if not values and (name := self._name_by_shape(place, found)):
            measured, start = self._measures[name], self._tokens[place].start
            if measured.paired == ("/" in found.number) and units_for(measured, found.number):
                treatment, _ = self._treatment(measured, found.after, None)
                own = self._values(name, self._piece_at[place], start, found)
                doubt = doubt_of_unnamed(self._parsed, self._piece_at[place], found)
                values = [replace(value, treatment=treatment, doubt=doubt) for value in own]
        self._used.update(range(place, found.after) if values else ())
        return values

    def _name_by_shape(self, place: int, found: Quantity) -> str:
        """What "162/94", "110 bpm", "38.5 C" and "88% on air" can only be."""
        unit, (high, _, low) = found.unit.casefold(), found.number.partition("/")
        if high.isdigit() and low.isdigit() and unit in ("", "mmhg"):
            plausible = len(high + low) <= 6 and 20 <= int(low) < int(high) and int(high) >= 50
            return "Systolic blood pressure" * (plausible and self._form(found.after) != "/")
        if unit == "%":
            word = self._form(found.after + (self._form(found.after) == "on"))
            return "Oxygen saturation" * (self._treatments.get(word) == "none" or word == "room")
        if unit and convert(1, unit, "Cel") is not None:
            at, written = self._piece_at[place], self._parsed.text[self._start(place) : found.end]
            near = any(p.has("measures") for p in self._parsed.pieces[max(0, at - 4) : at])
            return "Temperature" * ("°" in written or "." in written or near or found.unit == "C")
        return "Heart rate" * (unit == "bpm")

    def _age(self, place: int, found: Quantity) -> list[Value]:
        token, pieces, at = self._tokens[place], self._parsed.pieces, self._piece_at[place]
        following = pieces[at + 1 : at + 2 + _MOST_BETWEEN]
        age = age_at(self._parsed.text, self._tokens, place, found, following)
        if age is None:
            return []
        doubt = doubt_of_age(self._parsed, at, following)
        # Whose age it is shows in the word after it: "his 5-year-old son".
        owner = next((i for i, p in enumerate(following, at + 1) if p.start >= age.end), at)
        at = owner if pieces[owner].cued("relative", "child") else at
        self._sex_after(age.end, at)
        number = found.number if found.is_time and not found.up_to else token.form
        return [
            Value(AGE, self._context(at), (token.start, age.end), number, age.unit, doubt=doubt)
        ]

    def _sex_after(self, end: int, at: int) -> None:
        if sex := sex_at(self._parsed.text, end):
            self.implied.append(Mention(sex[0], self._context(at), sex[1], at))

    def _is_duration(self, place: int, found: Quantity) -> bool:
        pieces = self._parsed.pieces
        before = [pieces[self._piece_at[p]] for p in range(max(0, place - 3), place)]
        if any(piece.cued("episodic") for piece in before):
            return False
        return any(piece.cued("lasting", "present_history", "beginning") for piece in before) or (
            self._form(found.after) in ("ago", "history", "hx", "of", "duration")
        )

    def _symptom_of(self, value: Value) -> Iterator[Mention]:
        measured = self._measures[value.measure]
        if value.doubt:
            return
        if measured.high and value.level == "high":
            yield Mention(measured.high.means, value.context, value.span, -1)
        units = [value.unit] if value.unit else units_for(measured, value.number or "0")
        if measured.high and value.number and len(units) == 1 and value.number[0] != "<":
            usual = next(iter(measured.units))
            for number in first_number(value.number)[:1]:
                own = convert(number, units[0], usual)
                if own and measured.high.start <= own <= measured.units[usual][1]:
                    yield Mention(measured.high.means, value.context, value.span, -1)
