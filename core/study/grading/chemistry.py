"""The elements, and whether a formula is another way to write a name."""

import regex

from core.study.grading.english import american

_ELEMENTS = """
H hydrogen He helium Li lithium Be beryllium B boron C carbon N nitrogen O oxygen F fluorine Ne neon
Na sodium Mg magnesium Al aluminium Si silicon P phosphorus S sulfur Cl chlorine Ar argon
K potassium Ca calcium Sc scandium Ti titanium V vanadium Cr chromium Mn manganese Fe iron Co cobalt
Ni nickel Cu copper Zn zinc Ga gallium Ge germanium As arsenic Se selenium Br bromine Kr krypton
Rb rubidium Sr strontium Y yttrium Zr zirconium Nb niobium Mo molybdenum Tc technetium Ru ruthenium
Rh rhodium Pd palladium Ag silver Cd cadmium In indium Sn tin Sb antimony Te tellurium I iodine
Xe xenon Cs caesium Ba barium La lanthanum Ce cerium Pr praseodymium Nd neodymium Pm promethium
Sm samarium Eu europium Gd gadolinium Tb terbium Dy dysprosium Ho holmium Er erbium Tm thulium
Yb ytterbium Lu lutetium Hf hafnium Ta tantalum W tungsten Re rhenium Os osmium Ir iridium
Pt platinum Au gold Hg mercury Tl thallium Pb lead Bi bismuth Po polonium At astatine Rn radon
Fr francium Ra radium Ac actinium Th thorium Pa protactinium U uranium Np neptunium Pu plutonium
Am americium Cm curium Bk berkelium Cf californium Es einsteinium Fm fermium Md mendelevium
No nobelium Lr lawrencium Rf rutherfordium Db dubnium Sg seaborgium Bh bohrium Hs hassium
Mt meitnerium Ds darmstadtium Rg roentgenium Cn copernicium Nh nihonium Fl flerovium Mc moscovium
Lv livermorium Ts tennessine Og oganesson
"""
_NAMES: dict[str, str] = dict(regex.findall(r"(\w+) (\w+)", _ELEMENTS))

ELEMENT = "|".join(sorted(_NAMES, key=len, reverse=True))
_FORMULA = regex.compile(rf"(?:(?P<element>{ELEMENT})(?:[2-9]|[1-9]\d)?){{1,8}}(?:\^?\d?[-+])?")
_BY_NAME = {american(name): symbol for symbol, name in _NAMES.items()}


def is_formula_of(formula: str, name: str) -> bool:
    """Whether a card that gives both means one substance, as in "sodium chloride (NaCl)".

    US, B2 and CO spell formulas too, so the name must start with the formula's first element
    unless the formula can be nothing else.
    """
    found = _FORMULA.fullmatch(formula)
    words = regex.findall(r"\p{L}+", name.lower())
    if not found or not words or _FORMULA.fullmatch(name):
        return False
    elements = found.captures("element")
    if len(elements) == 1 and len(words) > 1:
        return False  # "iron oxide (Fe)" only notes the metal
    is_plainly_one = len(elements) > 1 and bool(regex.search(r"[a-z\d]", formula))
    return is_plainly_one or _BY_NAME.get(american(words[0])) == elements[0]


def is_formula(text: str) -> bool:
    """Whether the text is a formula with a count or a charge, or an element's symbol."""
    return bool(_FORMULA.fullmatch(text)) and (not text.isalpha() or len(text) <= 2)


def may_be_formula_of(formula: str, name: str) -> bool:
    """Whether one is a formula and the other could be its name, as with H2O and water."""
    found = _FORMULA.fullmatch(formula)
    if not found or not regex.fullmatch(r"\p{L}\p{Ll}{2,}(?: \p{L}\p{Ll}+)?", name):
        return False
    return is_formula_of(formula, name)
