"""`--for`: whom a shell command acts for."""

import argparse
import re

from core.engine.events import TERMINAL_ACCOUNT, Account, Platform


def add_for_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--for",
        dest="account",
        type=account,
        default=TERMINAL_ACCOUNT,
        metavar="PLATFORM:ID",
        help="act for telegram:ID or discord:ID, not for the terminal's learner",
    )


def account(typed: str) -> Account:
    found = re.fullmatch(r"(telegram|discord):(-?[0-9]{1,20})", typed.strip().lower())
    if found is None:
        raise argparse.ArgumentTypeError("give telegram:ID or discord:ID, with the ID in digits")
    return Account(Platform(found[1]), str(int(found[2])))
