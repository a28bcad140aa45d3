"""Question mode: a small model words one question or card at a time, and the key stays the book's.

`prompts` says what it is asked, and `checks` what it must meet.
"""
