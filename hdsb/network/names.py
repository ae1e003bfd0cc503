"""Matching what a user typed to a name, without regard to case."""

import unicodedata
from collections.abc import Iterable

from ..errors import UnknownNameError

_LEAST_SIMILARITY = 60
_LONGEST_ECHO = 60


def fold(text: str) -> str:
    """The form in which names are compared: SaO₂, sao2 and " SAO2" are one."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def quote(text: str) -> str:
    """A user's text as a message repeats it."""
    return f"“{text if len(text) <= _LONGEST_ECHO else text[:_LONGEST_ECHO] + '…'}”"


def some(items: Iterable[object], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    names = [*map(str, items)]
    rest = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(names[:most]) + rest


class Names:
    """Keys and their other spellings. A key wins over another key's label."""

    def __init__(self, keys: Iterable[str], spellings: Iterable[tuple[str, str]] = ()) -> None:
        self._keys = dict.fromkeys(keys)
        self._by_folded: dict[str, list[str]] = {}
        self._shown: dict[str, str] = {}
        for key in self._keys:
            self._add(key, key)
        folded_keys = set(self._by_folded)
        for spelling, key in spellings:
            if fold(spelling) not in folded_keys:
                self._add(spelling, key)

    def _add(self, spelling: str, key: str) -> None:
        keys = self._by_folded.setdefault(fold(spelling), [])
        if key not in keys:
            keys.append(key)
        self._shown.setdefault(fold(spelling), spelling)

    def find(self, text: str) -> str | None:
        """The key that `text` names, or None. A text that fits several keys is an error."""
        if text in self._keys:
            return text
        keys = self._by_folded.get(fold(text), [])
        if len(keys) > 1:
            raise UnknownNameError(f"{quote(text)} could be {' or '.join(map(quote, keys))}.")
        return keys[0] if keys else None

    def suggestion(self, text: str) -> str:
        """The sentence " Did you mean …?" for a near miss, and otherwise nothing."""
        from rapidfuzz import fuzz, process

        def similarity(typed: str, name: str, **_: object) -> float:
            # A fragment of a long label is a near miss; a short name inside long text is not.
            fragment = fuzz.partial_ratio(typed, name) if 4 <= len(typed) <= len(name) else 0
            return max(fuzz.ratio(typed, name), 0.8 * fragment)

        best = process.extractOne(
            fold(text[:200]), list(self._shown), scorer=similarity, score_cutoff=_LEAST_SIMILARITY
        )
        return f" Did you mean {quote(self._shown[best[0]])}?" if best else ""
