"""The wording by which each language defines a term.

A language with no row still gets marked terms, glossaries and "term: meaning" lines.
"""

from dataclasses import dataclass

NEVER = "(?!)"


@dataclass(frozen=True, slots=True)
class Cues:
    """Regular expressions, each shown here by its English wording."""

    copula: str = NEVER  # X is …
    defines: str = NEVER  # X refers to …
    called: str = NEVER  # … called X
    is_called: str = NEVER  # what stands between a subject and `called`: … is often called X
    happens: str = NEVER  # X occurs when …; what follows it is kept
    states: str = NEVER  # X holds that …
    consists: str = NEVER  # X consists of …
    condition: str = NEVER  # a graph is X if …
    relative: str = NEVER  # X, which …
    that_is: str = NEVER  # X, that is, …
    alias: str = NEVER  # X, also called Y
    within: str = NEVER  # In X, …
    the_term: str = NEVER  # The term X …
    of: str = NEVER  # the X of a substance is …
    joins: str = NEVER  # …, and X is …
    pointing: str = NEVER  # words that refer to something outside the sentence
    vague: str = NEVER  # words that pick a thing out, and are no part of its name
    opinion: str = NEVER  # an opening that judges a thing and does not define it
    remark: str = NEVER  # an opening that comments on a thing or its name, whatever follows


_ADVERB = r"(?:(?:\w+ly|also|often|sometimes|now|then|thus|therefore|best|together) )*"
_CUES = {
    "en": Cues(
        copula=r"is|are|was|were",
        defines=rf"(?:is|are|was|(?:can|may) be) {_ADVERB}(?:defined|described|understood"
        r"|thought of|characteri[sz]ed|translated) as|refers? to|referred to(?! as)"
        r"|means?(?: that)?|denotes?|equals(?= the )"
        r"|stands for|(?:(?:is|are) (?:an? |the )?(?:\w+ )??(?:term |word |name )?(?:that is )?"
        r"used(?: \w+ \w+)?? )?to (?:describe|refer to|denote|mean)"
        r"|describes?(?= an? | the )|is (?:an?|the) (?:\w+ )?(?:term|name|word) (?:for|given to)",
        called=r"called|termed|known(?: \w+ly)? as|referred to(?: \w+ly)? as|dubbed"
        r"|(?:what|which) (?:\w+ ){1,2}(?:calls?|called)|(?:we|they) call (?:this|these|it|them)"
        r"|(?:classifi|categori[sz])ed as|described as(?<=(?:is|are) described as)"
        r"|(?:he|she|they) (?:titled|named)|said to be",
        is_called=rf"(?:is|are|was|were|became|(?:can|may|came to) be|has been) {_ADVERB}",
        happens=r"(?:occurs?|happens?|arises?|results?|takes? place|exists?|is|are)"
        r"(?: in an? \w+)?"
        r"(?= (?:when|whenever|where|if) )",
        states=r"(?:\w+ly )?(?:(?:state|hold|say|assert|argue|claim|propose|posit|maintain|suggest"
        r"|predict|stipulate)s?|held|stated)(?: only)? that",
        consists=r"(?:\w+ly )?(?:consists? of|involves?|encompass(?:es)?|comprises?|describes?"
        r"|measures?|represents?|forms? the|(?:serves?|acts?) as|focus(?:es)? on|deals? with"
        r"|relates? to(?= the )"
        r"|studies|(?:is|are) (?:composed of|made (?:up )?(?:of|from)|characteri[sz]ed by"
        r"|marked by|formed by|responsible for|concerned with))",
        condition=r"if and only if|exactly when|if|when",
        relative=r"which|who",
        that_is=r"that is,|i\.e\.,?|meaning(?: that)?|which means(?: that)?|in other words,"
        r"|defined as|or(?= the | an? )",
        alias=rf"(?:or )?{_ADVERB}(?:called|termed|known as|referred to as|abbreviated(?: as)?)|or"
        r"|(?:singular|plural)(?: =|:|,)?",
        within=r"in|with|under|during|according to",
        the_term=r"(?:term|word|phrase|concept of|notion of|process of|idea of)",
        of=r"of|in|for|between",
        joins=r"and|but|while|whereas|so",
        pointing=r"this|these|here|(?:the )?following|above(?= \w+ )(?<=the above)|the latter"
        r"|the former|the figure|such(?= an? )|our example|another(?<=^another)",
        vague=r"other|another|same|such|many|most|more|several|few|various|different|certain|own"
        r"|first|second|third|last|next|final|latter|former|main|only|important|entire|possible"
        r"|similar|additional|typical|best|better|simplest|easiest|examples?|ways?|things?|kind"
        r"|types?|idea|reason|result|answer|question|goal|purpose|point|part|difference|chapter"
        r"|section|book|figure|advantage|benefit|downside|drawback|task|term|solution(?= to)",
        opinion=r"(?:(?:first|later) )?(?:developed|proposed|introduced|coined|related|compared)"
        r"|like|plays?|(?:the )?opposite|(?:another|one|the (?:second|third|final|last|other))"
        r" (?:\w+ )?(?:type|form|class|kind|way|error|category)|not|no|also|still"
        r"|only(?! \w+ that)|very|quite|more|less|so|too|somewhat|just|perhaps"
        r"|(?:one of )?(?:an? |the )?(?:(?:very|most|more|particularly) )?(?:important|good|great"
        r"|useful|key|essential|crucial|difficult|interesting|fascinating|efficient|versatile"
        r"|popular|same|different|similar"
        r"|(?<=most )common|easy|critical|example|bit|lot|little|topic|subject|focus|first step)",
        remark=r"(?:an?|the) (?:[\w-]+ )?(?:conclusion|finding|fact)(?= that (?:was|is|has)\b)"
        r"|an? (?:\w+ )?(?:name|word|phrase|term)"
        r" (?:they|we|\w+ (?:used|coined)|invented|coined|derived)"
        r"|(?:an?|the) (?:(?:relatively|fairly|very) )?(?:recent|huge|vast|beautiful|amorphous"
        r"|familiar|famous|controversial|(?:often|much|widely)[ -]\w+ed)"
        r"|the (?:simplest|easiest|second|third|fourth|next)(?: \([^()]*\))?"
        r" (?:kind|type|form|sort|style)"
        r"|the first \w+ (?:that|to|we)|(?:each|some|both|either) of (?:the|them)"
        r"|(?:often|sometimes|frequently|rarely|seldom)(?! \w+ed)|being an?"
        r"|the (?:more|less)|each with|(?:everything )?from|do(?:es)? not"
        r"|one of the (?:\S+ most|standard|dominant)"
        r"|meaning|literally|\w+(?<=french|latin|greek|german) for",
    ),
    "es": Cues(
        copula=r"es|son|era|fue",
        defines=r"se definen? como|se refieren? a|significa|designa|consisten? en"
        r"|para (?:referir\w+ a|describir|designar)",
        called=r"se (?:le |les )?(?:llama|denomina)n?|se (?:le |les )?conocen? como"
        r"|(?:llamad|denominad)[oa]s?|conocid[oa]s? como"
        r"|se clasifican? como|son l[oa]s llamad[oa]s|reciben? el nombre de|llamamos",
        is_called=r"(?=se |recibe)|(?:es|son) ",
        happens=r"(?:ocurren?|se (?:produce|forma|da)n?)(?= cuando )",
        states=r"(?:afirma|establece|dice|sostiene) que",
        consists=r"presentan?|contienen?|indican?"
        r"|est[aá]n? (?:formad|compuest)[oa]s? (?:por|de)|constan? de|describen?|miden?",
        condition=r"si|cuando",
        relative=r"que",
        that_is=r"es decir,|o sea,|lo que significa que",
        alias=r"(?:también |a veces )?(?:(?:llamad|denominad)[oa]s?|conocid[oa]s? como)|o",
        within=r"en|según",
        the_term=r"término|palabra|concepto de",
        of=r"del?|en",
        joins=r"y|pero|mientras que",
        pointing=r"est[aeo]s?|es[ao]s?|aquí|siguientes?",
        vague=r"otr[oa]s?|cada|sus?|más|dos|tres|uno|ejemplos?|resultado|forma|ahora|tipos?",
        opinion=r"no|muy|más|también|(?:una? |el |la )?(?:ejemplo|buen[oa]?|mism[oa]|importante)",
    ),
    "fr": Cues(
        copula=r"est|sont",
        defines=r"désignen?t?|signifie|se définit comme|est définie? comme",
        called=r"s['’]appellen?t?|(?:appelé|nommé)e?s?",
        is_called=r"(?=s['’])|(?:est|sont) ",
        condition=r"si|lorsque",
        relative=r"qui",
        that_is=r"c['’]est-à-dire",
        alias=r"(?:aussi )?appelée?s?|ou",
        the_term=r"terme|mot",
        of=r"de|du|des|d['’]une?",
        joins=r"et|mais|tandis que",
        pointing=r"ce|cet|cette|ces|ici",
        opinion=r"pas|très|plus|aussi|un exemple",
    ),
    "de": Cues(
        copula=r"ist|sind",
        defines=r"bezeichnet|bedeutet|ist definiert als|versteht man",
        called=r"heißt|heißen|nennt man|nennen wir|bezeichnet man als",
        is_called="",
        condition=r"(?:genau dann, )?wenn|falls",
        that_is=r"d\. ?h\.|das heißt",
        alias=r"auch|oder",
        the_term=r"begriff|unter",
        of=r"von|eine[sr]|de[sr]",
        joins=r"und|aber|während",
        pointing=r"diese[mnrs]?|hier|folgende[mnrs]?",
        opinion=r"nicht|kein\w*|sehr|auch|ein beispiel",
    ),
    "pt": Cues(
        copula=r"é|são",
        defines=r"significa|refere-se a|é definid[oa] como|consiste em",
        called=r"chama-se|(?:chamad|denominad)[oa]s?(?: de)?|conhecid[oa]s? como",
        is_called=r"(?=chama-)|(?:é|são) ",
        condition=r"se|quando",
        relative=r"que",
        that_is=r"ou seja,|isto é,",
        alias=r"também chamad[oa]s?(?: de)?|ou",
        the_term=r"termo|palavra",
        of=r"d[eoa]s?",
        joins=r"e|mas|enquanto",
        pointing=r"es[st][ea]s?|is[st]o|aqui|seguintes?",
        opinion=r"não|muito|mais|também|um exemplo",
    ),
    "it": Cues(
        copula=r"è|sono",
        defines=r"significa|indica|si definisce come",
        called=r"si chiama(?:no)?|(?:dett|chiamat)[oaie]",
        is_called=r"(?=si )|(?:è|sono|viene) ",
        condition=r"se|quando",
        relative=r"che",
        that_is=r"cioè|ossia",
        alias=r"dett[oaie] anche|o",
        the_term=r"termine|parola",
        of=r"di|del\w*",
        joins=r"e|ma|mentre",
        pointing=r"quest[oaie]|qui|seguent[ei]",
        opinion=r"non|molto|più|anche|un esempio",
    ),
    "nl": Cues(copula=r"is|zijn", defines=r"betekent", called=r"heet|noemen we", is_called=""),
    "ru": Cues(
        defines=r"[—–] это|означает", called=r"называ[ею]тся", is_called="", pointing=r"эт\w+"
    ),
    "zh": Cues(defines=r"是指|指的是|是(?=一[种个类])", called=r"叫做|称为", is_called=""),
    "ja": Cues(defines=r"とは、?"),
}


def cues_of(language: str) -> Cues:
    return _CUES.get(language, Cues())
