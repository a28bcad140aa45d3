"""What LaTeX's commands, and raised and lowered letters, look like in Unicode."""

import unicodedata


def _pairs(table: str) -> dict[str, str]:
    words = table.split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _greek() -> dict[str, str]:
    letters: dict[str, str] = {}
    for letter in "αβγδεζηθικλμνξοπρστυφχψω":
        name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        letters |= {name: letter, f"var{name}": letter, name.title(): letter.upper()}
    return letters


SYMBOLS = _greek() | _pairs(
    """
    sum ∑  prod ∏  int ∫  iint ∬  iiint ∭  oint ∮  bigcup ⋃  bigcap ⋂  partial ∂  nabla ∇
    infty ∞  forall ∀  exists ∃  nexists ∄  neg ¬  lnot ¬  emptyset ∅  varnothing ∅  ell ℓ
    hbar ℏ  aleph ℵ  Re ℜ  Im ℑ  angle ∠  triangle △  square □  degree °  prime ′  dagger †
    top ⊤  bot ⊥  intercal ⊤  ldots …  dots …  dotsc …  cdots ⋯  dotsb ⋯  vdots ⋮  ddots ⋱
    langle ⟨  rangle ⟩  lfloor ⌊  rfloor ⌋  lceil ⌈  rceil ⌉  lbrace {  rbrace }  lbrack [
    rbrack ]  vert |  lvert |  rvert |  Vert ‖  lVert ‖  rVert ‖  | ‖  backslash \\  colon :
    cdot ·  circ ∘  bullet •  star ⋆  ast ∗  pm ±  mp ∓  uparrow ↑  downarrow ↓  checkmark ✓
    coprod ∐
    """
)
# These are set between spaces.
RELATIONS = _pairs(
    """
    times ×  div ÷  oplus ⊕  otimes ⊗  odot ⊙  cup ∪  cap ∩  setminus ∖  land ∧  wedge ∧  lor ∨
    vee ∨  le ≤  leq ≤  leqslant ≤  ge ≥  geq ≥  geqslant ≥  lt <  gt >  ll ≪  gg ≫  ne ≠  neq ≠
    approx ≈  sim ∼  simeq ≃  cong ≅  equiv ≡  propto ∝  triangleq ≜  coloneqq ≔  prec ≺  succ ≻
    preceq ⪯  succeq ⪰  in ∈  notin ∉  ni ∋  subset ⊂  subseteq ⊆  supset ⊃  supseteq ⊇  perp ⊥
    parallel ∥  mid |  vdash ⊢  models ⊨  to →  rightarrow →  longrightarrow →  leftarrow ←
    gets ←  leftrightarrow ↔  Rightarrow ⇒  Longrightarrow ⇒  implies ⇒  Leftarrow ⇐  iff ⇔
    Leftrightarrow ⇔  Longleftrightarrow ⇔  mapsto ↦  rightleftharpoons ⇌  therefore ∴
    because ∵  doteq ≐  bmod mod  mod mod  over /  choose choose
    """
)
ACCENTS = {
    "vec": "\u20d7", "overrightarrow": "\u20d7", "hat": "\u0302", "widehat": "\u0302",
    "bar": "\u0304", "overline": "\u0305", "tilde": "\u0303", "widetilde": "\u0303",
    "dot": "\u0307", "ddot": "\u0308", "not": "\u0338",
}  # fmt: skip
FUNCTIONS = frozenset(
    """
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh log ln lg exp lim limsup liminf
    max min sup inf arg argmax argmin det dim ker deg gcd Pr
    """.split()  # noqa: SIM905
)
# These change only the typeface of their argument. Spaces count inside the first kind.
TEXT_FACES = frozenset(
    "text textrm textbf textit textsf texttt textnormal emph mbox hbox".split()  # noqa: SIM905
)
MATH_FACES = frozenset(
    """
    mathrm mathbf mathit mathsf mathtt mathcal mathscr mathfrak boldsymbol bm pmb operatorname
    mathop underline underbrace overbrace boxed substack mathrel mathbin mathord
    """.split()  # noqa: SIM905
)
LAYOUT = frozenset(
    """
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle textstyle
    scriptstyle limits nolimits nonumber notag hline rm bf it cal small large Large !
    """.split()  # noqa: SIM905
)
LAYOUT_WITH_ARGUMENT = frozenset(["color", "textcolor", "label", "tag", "hspace", "phantom"])
SPACES = frozenset([",", ";", ":", " ", "\n", "quad", "qquad", "space", "enspace"])
MATRIX_BRACKETS = {
    "matrix": "[]", "smallmatrix": "[]", "array": "[]", "bmatrix": "[]", "pmatrix": "()",
    "Bmatrix": "{}", "vmatrix": "||", "Vmatrix": "‖‖", "cases": "{}",
}  # fmt: skip
DOUBLE_STRUCK = str.maketrans("CEHNPQRZ1", "ℂ𝔼ℍℕℙℚℝℤ𝟙")

_RAISED = dict(
    zip(
        "0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUW⊤∘◦′*∗†°®™",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁᵂᵀ°°′*∗†°®™",
        strict=True,
    )
)
_LOWERED = dict(
    zip("0123456789+-−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)


def raised(script: str) -> str:
    """Text as a superscript, such as "²", or "^(2π)" where Unicode has none."""
    return _shifted(script, _RAISED, "^")


def lowered(script: str) -> str:
    return _shifted(script, _LOWERED, "_")


def _shifted(script: str, forms: dict[str, str], sign: str) -> str:
    tight = "".join(script.split())
    if all(char in forms for char in tight):
        return "".join(forms[char] for char in tight)
    return sign + tight if len(tight) == 1 else f"{sign}({script.strip()})"
