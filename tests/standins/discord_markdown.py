"""What a Discord client shows for some markdown, after the rules that its parser is known by."""

import re

_RULES = [
    (name, re.compile(pattern, re.DOTALL))
    for name, pattern in [
        ("block", r"```(?:[\w+.-]+\n)?\n*(.+?)\n*```"),
        ("escape", r"\\([^0-9A-Za-z\s])"),
        ("mention", r"(<[@#][!&]?\d+>|@everyone|@here)"),
        ("tag", r"(<(?:t:\d+[^>]*|a?:\w+:\d+|/[\w ]+:\d+)>|:[\w+-]+:)"),
        ("address", r"<(https?://[^\s>]+)>"),
        ("address", r"(https?://[^\s<]+[^<.,:;\"')\]\s])"),
        ("link", r"\[([^\[\]\\]+)\]\(https?://[^\s)]+\)"),
        ("bold", r"\*\*((?:\\.|[^\\])+?)\*\*(?!\*)"),
        ("underline", r"__((?:\\.|[^\\])+?)__(?!_)"),
        ("italic", r"\*(?=\S)((?:\*\*|\\.|[^*\\])+?)(?<!\s)\*(?!\*)"),
        ("italic", r"\b_((?:__|\\.|[^\\_])+?)_\b"),
        ("strike", r"~~(.+?)~~"),
        ("spoiler", r"\|\|(.+?)\|\|"),
        ("code", r"`` ?(.*?[^`]) ?``(?!`)"),
        ("code", r"`([^`]+)`"),
    ]
]
_LINE_RULES = [
    (name, re.compile(pattern))
    for name, pattern in [
        ("quote", r" *>(?:>>)? ([^\n]*)"),
        ("subtext", r" *-# +([^\n]+)"),
        ("heading", r" *#{1,3} +([^\n]+)"),
        ("list", r" *(?:[*-]|\d+\.) +([^\n]+)"),
    ]
]
_LITERAL = {"block", "escape", "mention", "tag", "address", "code"}
_WORDS = re.compile(r"[^\W_h]+|.", re.DOTALL)


def parse(source, looks=frozenset(), starts_line=True):
    """Runs of (text, the names of the rules that shaped it)."""
    at = 0
    while at < len(source):
        on_new_line = source[at - 1] == "\n" if at else starts_line
        for name, pattern in (_LINE_RULES if on_new_line else []) + _RULES:
            if found := pattern.match(source, at):
                inner = looks if name in ("escape", "address") else looks | {name}
                if name in _LITERAL:
                    yield found[1], inner
                else:
                    yield from parse(found[1], inner, starts_line=name == "quote")
                break
        else:
            found = _WORDS.match(source, at)
            yield found[0], looks
        at = found.end()


def visible(source):
    return "".join(piece for piece, _ in parse(source)).replace("\u200b", "")
