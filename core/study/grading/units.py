"""Units of measure: their symbols, in which case matters, and their names."""

from core.study.grading.english import american

_PREFIXES = {
    "": "", "k": "kilo", "c": "centi", "d": "deci", "m": "milli", "μ": "micro", "n": "nano",
    "p": "pico", "M": "mega", "G": "giga", "T": "tera", "P": "peta",
}  # fmt: skip
_METRIC = {
    "m": "meter", "g": "gram", "s": "second", "L": "liter", "l": "liter", "mol": "mole",
    "W": "watt", "V": "volt", "A": "ampere", "J": "joule", "N": "newton", "Pa": "pascal",
    "Hz": "hertz", "Ω": "ohm", "eV": "electronvolt", "M": "molar", "S": "siemens",
    "cal": "calorie", "Sv": "sievert",
}  # fmt: skip
_OTHERS = {
    "h": "hour", "hr": "hour", "min": "minute", "sec": "second", "K": "kelvin", "mi": "mile",
    "ft": "foot", "feet": "foot", "lb": "pound", "oz": "ounce", "°": "degree", "%": "percent",
    "$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "yr": "year", "day": "day",
    "yrs": "year", "hrs": "hour", "mins": "minute", "secs": "second", "lbs": "pound",
    "mmHg": "mmhg",
}  # fmt: skip

SYMBOLS = (
    {p + s: prefix + name for p, prefix in _PREFIXES.items() for s, name in _METRIC.items()}
    | {p + "B": _PREFIXES[p] + "byte" for p in "kMGT"}
    | {p + "b": _PREFIXES[p] + "bit" for p in "kMGT"}
    | _OTHERS
)
_NAMES = frozenset(SYMBOLS.values())
# Where symbols share their letters the lower-case one is meant, or else the first in the tables.
_BY_LOWER_CASE = {symbol.lower(): name for symbol, name in reversed(SYMBOLS.items())} | {
    symbol: name for symbol, name in SYMBOLS.items() if symbol.islower()
}


def is_unit(word: str) -> bool:
    return word in SYMBOLS or american(word.lower()).removesuffix("s") in _NAMES


def unit_name(word: str) -> str:
    """The singular name of a lower-case unit or symbol; any other word as it is."""
    singular = american(word).removesuffix("s")
    return _BY_LOWER_CASE.get(word) or (singular if singular in _NAMES else word)
