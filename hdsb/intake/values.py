"""A measurement as a text gives it."""

from dataclasses import dataclass

from ..network.units import show_unit
from .context import Context
from .lexicon import Span
from .quantities import first_number
from .vocabulary import Measured

AGE, ONSET, SEVERITY = "Age", "Time since onset", "Pain severity"


@dataclass(frozen=True)
class Value:
    """A number, or with `level` only a word such as "raised"."""

    measure: str
    context: Context
    span: Span
    number: str = ""
    unit: str = ""
    level: str = ""
    treatment: str = ""
    time: str = ""
    #: For a duration or a score: the symptom that it belongs to.
    about: str = ""
    #: Why it may not be a measurement of this at all.
    doubt: str = ""

    @property
    def circumstances(self) -> str:
        """Its treatment and its time, as they would be typed after it."""
        treated = f" on {self.treatment}" * bool(self.treatment)
        return treated + f" at {self.time}" * bool(self.time)

    @property
    def words(self) -> str:
        """As the text gives it, with nothing converted."""
        return f"{self.level or self.number} {show_unit(self.unit)}".strip() + self.circumstances


def units_for(measured: Measured, number: str) -> list[str]:
    """The units in which a number is plausible."""
    numbers = first_number(number)
    return [
        u for u, (low, high) in measured.units.items() if any(low <= n <= high for n in numbers)
    ]
