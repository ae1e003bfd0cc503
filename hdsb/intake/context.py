"""What the words around a finding make of it: present, denied, over, supposed or another's."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from .layout import Layout, is_query
from .lexicon import Piece
from .marks import Mark, marks_in
from .negation import Denial, denials, is_answer, looks_back
from .people import about_others
from .tokens import is_arabic
from .vocabulary import Kind, Vocabulary

_ARABIC_SUPPOSITION = 7
_LOOK_AHEAD = 8
_ILLNESSES = (Kind.HISTORY, Kind.RESULT)
_PASSED = ("bridge", "now", "wholly", "testing")
_BULLETS = frozenset("-*•·")


class Context(StrEnum):
    PRESENT = "present"
    ABSENT = "absent"
    RESOLVED = "resolved"
    PAST = "past"
    UNCERTAIN = "uncertain"
    HYPOTHETICAL = "hypothetical"
    OTHER_PERSON = "someone else's"


@dataclass(slots=True)
class Setting:
    """All that bears on one piece."""

    denial: Denial
    other: bool
    supposed: bool = False
    doubted: bool = False
    ended: bool = False
    #: "previous", "history" or "known". The last says nothing against a symptom's being present.
    past: str = ""

    @property
    def denied(self) -> bool:
        return self.denial in (Denial.DENIED, Denial.PROBABLY)

    @property
    def ambiguous(self) -> bool:
        return self.denial in (Denial.PROBABLY, Denial.PROBABLY_NOT)

    def context(self, denied: bool) -> Context:
        """For a symptom. "No history of fever" denies it, but "no previous fever" does not."""
        if self.other:
            return Context.OTHER_PERSON
        if self.supposed:
            return Context.HYPOTHETICAL
        if self.doubted:
            return Context.UNCERTAIN
        if self.past == "previous" or (self.past == "history" and not denied):
            return Context.PAST
        if denied:
            return Context.ABSENT
        return Context.RESOLVED if self.ended else Context.PRESENT


def settings_of(pieces: Sequence[Piece], layout: Layout, vocabulary: Vocabulary) -> list[Setting]:
    found = list(map(Setting, denials(pieces, layout), about_others(pieces, layout), strict=True))
    _suppositions(pieces, layout, found)
    _times(pieces, layout, found, vocabulary)
    for at, piece in enumerate(pieces):
        if piece.cues or piece.form == "?":
            _look_back(pieces, layout, found, at)
    _signs(pieces, layout, found)
    _headed_lists(pieces, found)
    for at, mark in marks_in(pieces).items():
        found[at].denial = Denial.DENIED if mark is Mark.NO else Denial.NONE
        found[at].doubted = mark is Mark.BLANK
    return found


def _suppositions(pieces: Sequence[Piece], layout: Layout, found: Sequence[Setting]) -> None:
    supposed, doubted, asked, drugs = None, False, False, False
    for at, piece in enumerate(pieces):
        if layout.stops[at] or piece.form == ":" or piece.cued("presenting"):
            drugs = piece.form == ":" and at > 0 and pieces[at - 1].cued("drugs")
        if layout.stops[at] or piece.cued("but"):
            supposed, doubted, asked = None, False, False
        elif piece.form == "هل":
            asked, supposed = True, at if piece.cued("supposing") else supposed
        elif (
            piece.cued("supposing")
            or (asked and piece.cued("causing"))
            or (piece.form == ":" and at and _heads_reactions(pieces, at))
            or (drugs and piece.form == "for")
        ):
            supposed = at
        elif supposed is not None and _ends_supposition(pieces, supposed, at):
            supposed = None
        if piece.cued("doubt") or is_query(pieces, at):
            doubted = True
        elif piece.form == "," or piece.joined or piece.cued("boundary", "with", "presenting"):
            doubted = False
        found[at].supposed, found[at].doubted = supposed is not None, doubted


def _heads_reactions(pieces: Sequence[Piece], colon: int) -> bool:
    """The rash of "Allergies: penicillin (rash)" is what would happen."""
    empty = any(piece.cued("denial", "answer_no") for piece in pieces[colon + 1 : colon + 2])
    return pieces[colon - 1].cued("reactions") and not empty


def _ends_supposition(pieces: Sequence[Piece], start: int, at: int) -> bool:
    """The pain of "if I walk, I get pain" is real."""
    piece, last = pieces[at], pieces[at - 1]
    if is_arabic(piece.form) and at - start > _ARABIC_SUPPOSITION:
        return True
    if pieces[start].form == ":" and (piece.form == ":" or last.form == ")" != piece.form):
        return piece.form == ":" or not any(p.form == "(" for p in pieces[at : at + 4])
    purpose = pieces[start].cued("purpose") or pieces[start].form == "for"
    if purpose and (piece.form == "," or piece.cued("boundary")):
        return True
    begins = piece.cued("self", "presenting") or (last.form == "," and piece.cued("affirmed"))
    return begins and at - start > 2 and not (last.cued("and", "or") or last.filler)


def _times(
    pieces: Sequence[Piece], layout: Layout, found: Sequence[Setting], vocabulary: Vocabulary
) -> None:
    past, ended, illness, landed = "", False, False, False
    for at, piece in enumerate(pieces):
        kinds = {vocabulary.kinds[name] for name in piece.names("terms")}
        cue = next((cue for cue in ("previous", "history", "known") if cue in piece.cues), "")
        if cue:
            past, illness, landed = cue, False, False
        elif piece.cued("ended") or (piece.cued("stopping") and not _preceding(pieces, at)):
            ended, landed = True, False
        elif (
            layout.stops[at]
            or piece.cued("but", "presenting", "present_history", "now")
            or (piece.cued("affirmed", "with", "boundary") and (landed or not _opens(piece)))
            or (piece.form == ":" and not pieces[at - 1].cues)
        ):
            past, ended = "", ended and not landed and not layout.stops[at]
        elif piece.form == ",":
            past, ended = past * (past != "previous"), False
        elif piece.is_finding and kinds.isdisjoint(_ILLNESSES) and (illness or _lasts(pieces, at)):
            # "History of asthma, cough": the list of illnesses is over.
            past = ""
        ended = ended and bool(piece.senses or piece.filler)
        if piece.is_finding:
            illness, landed = not kinds.isdisjoint(_ILLNESSES), True
        found[at].past, found[at].ended = past, ended


def _opens(piece: Piece) -> bool:
    """Whether a verb only leads to what is past: "a previous ECG showed …"."""
    return piece.filler or piece.form in ("showed", "revealed")


def _lasts(pieces: Sequence[Piece], at: int) -> bool:
    """Whether "since" or "for two days" follows, so that it has gone on until now."""
    for piece in pieces[at + 1 : at + 5]:
        if piece.cued("lasting", "present_history"):
            return True
        if not piece.form.isalpha():
            break
    return False


def _look_back(pieces: Sequence[Piece], layout: Layout, found: Sequence[Setting], at: int) -> None:
    piece = pieces[at]
    if is_answer(pieces, at) or (piece.cued("denied_after") and looks_back(pieces, at)):
        for place in _preceding(pieces, at):
            found[place].denial, found[place].doubted = Denial.DENIED, False
        for place in _bare_list(pieces, at):
            if found[place].denial is Denial.NONE:
                found[place].denial = Denial.PROBABLY
    elif piece.cued("ended_after") and found[at].denial is Denial.NONE:
        if not _returns(pieces, at) and not found[at].supposed:
            for place in _preceding(pieces, at, reach=4 if piece.joined else 2):
                found[place].ended = True
    elif piece.cued("past_after"):
        # "Since last year" and "began years ago" tell of something that goes on.
        own = (p for p in range(max(0, at - 5), at) if layout.items[p] == layout.items[at])
        if not any(pieces[place].cued("lasting", "beginning") for place in own):
            for place in _preceding(pieces, at, reach=2) or _story(pieces, layout, at):
                found[place].past = "previous"
    elif piece.cued("unequalled"):
        # "Never had a headache like this".
        for place in _preceding(pieces, at):
            found[place].denial = Denial.NONE
    elif piece.cued("present"):
        for place in _preceding(pieces, at)[:1]:
            found[place].doubted = found[place].doubted and not (
                pieces[at - 1].form == "?" or pieces[at - 1].cued("testing")
            )
    elif piece.cued("doubt_after", "supposed_after", "testing"):
        for place in _preceding(pieces, at):
            found[place].doubted = True
    elif piece.form == "?" and at and not is_query(pieces, at) and _stands_alone(pieces, at - 1):
        found[at - 1].doubted = True


def _bare_list(pieces: Sequence[Piece], answer: int) -> range:
    """The first items of "fever, cough, rash: none", if there are at least two."""
    first = answer - 2
    if first < 0 or pieces[answer - 1].form not in ":-" or not pieces[first].is_finding:
        return range(0)
    while first > 1 and pieces[first - 1].form == "," and pieces[first - 2].is_finding:
        first -= 2
    return range(first, answer - 2, 2) if answer - first > 4 else range(0)


def _story(pieces: Sequence[Piece], layout: Layout, at: int) -> range:
    """The places that a time speaks of when it opens its sentence: "In 2019 he had a fit"."""
    sentence = layout.sentences[at]
    if at > 1 and layout.sentences[at - 2] == sentence:
        return range(0)
    for end in range(at + 1, min(len(pieces), at + 3 * _LOOK_AHEAD)):
        if pieces[end].cued("beginning") or pieces[end].form == "since":
            return range(0)
        if layout.stops[end] or pieces[end].cued("but", "now", "presenting"):
            return range(at, end)
    return range(at, min(len(pieces), at + 3 * _LOOK_AHEAD))


def _stands_alone(pieces: Sequence[Piece], at: int) -> bool:
    """Whether a finding is all there is to its item, as in "Any fever?"."""
    for piece in reversed(pieces[max(0, at - 4) : at]):
        if not piece.form[0].isalnum():
            break
        if piece.cued("self") or not (piece.filler or piece.has("parts")):
            return False
    return pieces[at].is_finding


def _returns(pieces: Sequence[Piece], at: int) -> bool:
    """Whether it came back, or went only in part, or the verb has an object of its own."""
    rest = pieces[at + 1 : at + _LOOK_AHEAD]
    if any(piece.cued("returned") for piece in rest) or pieces[at - 1].cued("partly"):
        return True
    own = [p for p in rest[:1] if p.form.isalpha() and not p.joined and not is_arabic(p.form)]
    return any(not p.cued("preposition", "boundary", "but", "and", "with", "wholly") for p in own)


def _preceding(pieces: Sequence[Piece], at: int, reach: int = 0) -> list[int]:
    """The places of what a word speaks of: the finding before it, and those joined to that."""
    places: list[int] = []
    unknown, joins, listed = 0, False, at > 0 and pieces[at - 1].form == "all"
    for place in range(at - 1, max(-1, at - 4 * _LOOK_AHEAD), -1):
        piece = pieces[place]
        if piece.is_finding or piece.has("parts"):
            adjoins = places and places[-1] == place + 1 and not pieces[place + 1].has("terms")
            if places and not (joins or adjoins or pieces[places[-1]].has("parts")):
                break
            places.append(place)
            joins = piece.joined
        elif not places:
            plain = piece.filler or piece.form in ":-?=(" or piece.cued(*_PASSED)
            unknown += not (plain or (reach and piece.cued("but", "boundary", "and")))
            if unknown > reach or (piece.form in ".;\n" or piece.cued("not", "denial", "self")):
                break
        elif piece.cued("and", "or") or (listed and piece.form == ","):
            joins, listed = True, listed or piece.form != "/"
        elif piece.cued("affirmed", "presenting", "with") and listed:
            # "Has a cough and the fever has gone": the first belongs to its own verb.
            return [p for p in places if not any(q.cued("and") for q in pieces[p:at])]
        elif not piece.filler:
            break
    return places


def _signs(pieces: Sequence[Piece], layout: Layout, found: Sequence[Setting]) -> None:
    """As in "+fever, -cough" or "fever (+) cough (-)". The first sign shows which it is."""
    leading, sentence = False, -1
    plus = {layout.sentences[at] for at, piece in enumerate(pieces) if piece.form == "+"}
    for at, piece in enumerate(pieces):
        if piece.form not in ("+", "-") or piece.after - piece.first > 1:
            continue
        before, after = pieces[max(0, at - 1) : at], pieces[at + 1 : at + 2]
        enclosed = [p.form for p in (*before, *after)] == ["(", ")"]
        first, last = at - enclosed, at + enclosed
        trails = first > 0 and pieces[first - 1].is_finding
        following = next(iter(pieces[last + 1 : last + 2]), None)
        if enclosed or piece.form == "+":
            if sentence != layout.sentences[at]:
                leading, sentence = not trails, layout.sentences[at]
        elif following and following.form.isalpha():
            # A bare hyphen also joins words and starts the lines of a list.
            opens = not before or before[0].form == "\n"
            spaced = following.start == piece.end and (opens or before[0].end < piece.start)
            leading = spaced and (not opens or layout.sentences[at] in plus)
            trails = False
        else:
            leading, trails = False, trails and (not following or following.form in ",;.\n")
        if piece.form == "-" and leading:
            for place in range(last + 1, min(len(pieces), last + 4)):
                found[place].denial = Denial.DENIED
                if pieces[place].is_finding or not pieces[place].has("parts"):
                    break
        elif piece.form == "-" and trails:
            found[first - 1].denial = Denial.DENIED


def _headed_lists(pieces: Sequence[Piece], found: Sequence[Setting]) -> None:
    """Under a heading on a line of its own, such as "Denies:", each line is as the heading says."""
    lines: list[range] = []
    start = 0
    for at in (*(at for at, piece in enumerate(pieces) if piece.form == "\n"), len(pieces)):
        lines.append(range(start, at))
        start = at + 1
    heading: Setting | None = None
    bulleted: bool | None = None
    for line in lines:
        if not line or any(pieces[at].form == ":" and not found[at].other for at in line):
            heading = None
        if line and pieces[line[-1]].form == ":":
            heading, bulleted = found[line[-1]], None
        elif heading:
            bullet = pieces[line[0]].form in _BULLETS or pieces[line[0]].form.isdigit()
            bulleted = bullet if bulleted is None else bulleted
            if bullet != bulleted or any(pieces[at].cued("presenting", "self") for at in line):
                heading = None
            else:
                for at in line:
                    _inherit(found[at], heading)


def _inherit(setting: Setting, heading: Setting) -> None:
    setting.denial = Denial.DENIED if heading.denied else setting.denial
    setting.other |= heading.other
    setting.supposed |= heading.supposed
    setting.past = setting.past or heading.past
