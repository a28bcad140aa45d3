"""`lorebound doctor`."""

import argparse

from bot.commands import Subcommands
from bot.settings import Settings
from core.engine.text import count


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    return subcommands.add_parser("doctor", help="check the settings, tokens, database and model")


async def run(_arguments: argparse.Namespace, settings: Settings) -> int:
    from bot.diagnostics.doctor import Finding, Grade, examine

    faults: set[str] = set()

    def report(subject: str, finding: Finding) -> None:
        if finding.sentence not in faults:
            print(f"{finding.grade:<6}{subject:<10}{finding.sentence}", flush=True)
        if finding.grade is Grade.FAULT:
            faults.add(finding.sentence)

    await examine(settings, report)
    print(f"\n{count(len(faults), 'fault')} to mend." if faults else "\nNo faults found.")
    return 1 if faults else 0
