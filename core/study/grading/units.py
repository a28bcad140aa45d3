"""Units of measure: their symbols, in which case matters, and their names."""

from fractions import Fraction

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
    "mmHg": "mmhg", "mph": "mph",
}  # fmt: skip

SYMBOLS = (
    {p + s: prefix + name for p, prefix in _PREFIXES.items() for s, name in _METRIC.items()}
    | {p + "B": _PREFIXES[p] + "byte" for p in "kMGT"}
    | {p + "b": _PREFIXES[p] + "bit" for p in "kMGT"}
    | _OTHERS
)
_POWERS = (0, 3, -2, -1, -3, -6, -9, -12, 6, 9, 12, 15)  # of ten, for each prefix
# Each unit's name, with the unit that it is measured in and its size.
SIZES: dict[str, tuple[str, Fraction]] = {
    prefix + name: (name, Fraction(10) ** power)
    for prefix, power in zip(_PREFIXES.values(), _POWERS, strict=True)
    for name in _METRIC.values()
    if name != "calorie"  # a Calorie is a kilocalorie
} | {
    name: (base, Fraction(size))
    for base, sizes in {
        "second": {"minute": 60, "hour": 3600, "day": 86400, "week": 604800},
        "inch": {"inch": 1, "foot": 12, "yard": 36, "mile": 63360},
    }.items()
    for name, size in sizes.items()
}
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
