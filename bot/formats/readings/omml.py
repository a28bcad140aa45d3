"""The equations of Word and PowerPoint (Office Math) as LaTeX."""

import unicodedata
from xml.etree.ElementTree import Element

from bot.formats.readings import latex
from bot.formats.readings.package import tag_of


def to_latex(element: Element, depth: int = 0) -> str:
    def part(name: str) -> str:
        found = element.find(f"{{*}}{name}")
        return "" if found is None else to_latex(found, depth + 1)

    def parts(parent: Element) -> list[str]:
        return [to_latex(one, depth + 1) for one in parent.iterfind("{*}e")]

    tag = tag_of(element)
    if tag == "r" or depth > latex.MAX_DEPTH:
        return _run(element)
    match tag:
        case "f":
            command = "binom" if _setting(element, "type", "") == "noBar" else "frac"
            return f"\\{command}{{{part('num')}}}{{{part('den')}}}"
        case "sSub" | "sSup" | "sSubSup":
            return latex.scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return latex.scripted("", part("sub"), part("sup")) + part("e")
        case "limLow" | "limUpp":
            limits = (part("lim"), "") if tag == "limLow" else ("", part("lim"))
            return latex.scripted(part("e"), *limits)
        case "rad":
            return latex.root(part("e"), part("deg"))
        case "nary":
            sign = latex.signs(_setting(element, "chr", "∫"))
            return f"{latex.scripted(sign, part('sub'), part('sup'))} {part('e')}"
        case "d":
            body = latex.signs(_setting(element, "sepChr", "|")).join(parts(element))
            brackets = _setting(element, "begChr", "("), _setting(element, "endChr", ")")
            is_binomial = body.startswith(r"\binom") and len(element.findall("{*}e/{*}*")) == 1
            return body if is_binomial else latex.bracketed(body, *brackets)
        case "acc" | "bar":
            mark = "‾" if tag == "bar" else _setting(element, "chr", "^")
            return latex.accented(base := part("e"), mark) or base
        case "m":
            return latex.rows(parts(row) for row in element.iterfind("{*}mr"))
        case "eqArr":
            return latex.rows([row.replace(r"\&", "")] for row in parts(element))
    return "".join(to_latex(one, depth + 1) for one in element if not one.tag.endswith("Pr"))


def _run(run: Element) -> str:
    written = "".join(piece.text or "" for piece in run.iterfind(".//{*}t"))
    # PowerPoint writes a variable as one of Unicode's italic letters.
    upright = "".join(
        unicodedata.normalize("NFKC", one) if one > "\uffff" or one == "ℎ" else one
        for one in written
    )
    return latex.signs(upright) if run.find("{*}rPr/{*}nor") is None else latex.words(upright)


def _setting(element: Element, name: str, usual: str) -> str:
    found = element.find(f"*/{{*}}{name}")
    return usual if found is None else next(iter(found.attrib.values()), "")
