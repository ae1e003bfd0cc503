"""Units, by their UCUM codes, as people write them."""

from dataclasses import dataclass

from .names import fold


@dataclass(frozen=True)
class _Unit:
    shown: str
    kind: str
    scale: float
    spellings: tuple[str, ...] = ()
    zero: float = 0.0


_UNITS = {
    "Cel": _Unit("°C", "temperature", 1, ("c", "degc", "celsius", "ºC", "degrees C")),
    "[degF]": _Unit(
        "°F", "temperature", 5 / 9, ("f", "degf", "fahrenheit", "ºF", "degrees F"), zero=32
    ),
    "mm[Hg]": _Unit("mmHg", "pressure", 133.322),
    "cm[H2O]": _Unit("cmH₂O", "pressure", 98.0665),
    "kPa": _Unit("kPa", "pressure", 1000),
    "mbar": _Unit("mbar", "pressure", 100),
    "mL": _Unit("mL", "volume", 1, ("cc",)),
    "L": _Unit("L", "volume", 1000),
    "mL/min": _Unit("mL/min", "flow", 1),
    "L/min": _Unit("L/min", "flow", 1000, ("lpm",)),
    "/min": _Unit(
        "/min", "rate", 1, ("bpm", "{beats}/min", "beats/min", "{breaths}/min", "breaths/min")
    ),
    "%": _Unit("%", "share", 1, ("percent",)),
    "dyn.s/cm5": _Unit("dyn·s/cm⁵", "resistance", 1, ("dynes", "dyn.s.cm-5")),
    "[wood'U]": _Unit("Wood units", "resistance", 80, ("wu",)),
    "min": _Unit("minutes", "time", 1, ("mins", "minute")),
    "h": _Unit("hours", "time", 60, ("hr", "hrs", "hour")),
    "d": _Unit("days", "time", 1440, ("day",)),
    "wk": _Unit("weeks", "time", 10_080, ("week", "wks")),
    "mo": _Unit("months", "time", 43_830, ("month",)),
    "a": _Unit("years", "time", 525_960, ("y", "yr", "yrs", "year", "yo", "years old")),
    "{score}": _Unit("", "score", 1),
    "[pH]": _Unit("", "acidity", 1),
    "mmol/L": _Unit("mmol/L", "amount in a volume", 1000),
    "umol/L": _Unit("µmol/L", "amount in a volume", 1),
    "10*9/L": _Unit("×10⁹/L", "count", 1000, ("10^9/L", "x10^9/L", "×10^9/L", "x109/L", "x10*9/L")),
    "10*3/uL": _Unit("×10³/µL", "count", 1000, ("10^3/uL", "x10^3/uL", "K/uL", "K/µL")),
    "/uL": _Unit("/µL", "count", 1, ("/mm3",)),
}

_MASS_IN_A_VOLUME = {
    "pg/mL": 1e-3,
    "ng/L": 1e-3,
    "ng/mL": 1,
    "ug/L": 1,
    "ug/mL": 1e3,
    "mg/L": 1e3,
    "mg/dL": 1e4,
    "g/L": 1e6,
    "g/dL": 1e7,
}
# D-dimer comes in fibrinogen-equivalent or in D-dimer units. Each is a kind of its own, so a value
# that names neither is refused rather than halved or doubled.
for _code, _scale in _MASS_IN_A_VOLUME.items():
    _shown, _spoken = _code.replace("ug", "µg"), _code.replace("ug", "mcg")
    _UNITS[_code] = _Unit(_shown, "mass in a volume", _scale, (_spoken,))
    for _basis in ("FEU", "DDU"):
        _spellings = tuple(
            spelling
            for text in (_code, _shown, _spoken)
            for spelling in (text + _basis, f"{text}({_basis})", text.replace("/", f"{_basis}/"))
        )
        _UNITS[f"{_code}{{{_basis}}}"] = _Unit(f"{_shown} {_basis}", _basis, _scale, _spellings)


def _squeeze(text: str) -> str:
    return fold(text).replace(" ", "").replace(fold("µ"), "u")


_CODES = {
    _squeeze(spelling): code
    for code, unit in _UNITS.items()
    for spelling in (code, unit.shown, *unit.spellings)
    if spelling
}


def show_unit(code: str) -> str:
    return _UNITS[code].shown if code in _UNITS else code


def is_unit(text: str) -> bool:
    return _squeeze(text) in _CODES


def same_unit(one: str, other: str) -> bool:
    return _CODES.get(_squeeze(one), _squeeze(one)) == _CODES.get(_squeeze(other), _squeeze(other))


def convert(value: float, unit: str, to: str) -> float | None:
    """`value` in the unit `to`, or None where the two do not measure the same thing."""
    if same_unit(unit, to):
        return value
    source, target = (_UNITS.get(_CODES.get(_squeeze(name), "")) for name in (unit, to))
    if source is None or target is None or source.kind != target.kind:
        return None
    # Rounding keeps 100.4 °F from landing a hair under 38 °C, in the wrong range.
    return round((value - source.zero) * source.scale / target.scale + target.zero, 9)
