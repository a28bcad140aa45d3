"""The subcommands of `lorebound`: each a module with `declare(subcommands)` and `run`.

They import what they need inside `run`, so that no command pays for another's libraries.
"""

import argparse
from typing import TypeAlias

Subcommands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
