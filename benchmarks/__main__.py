"""`make bench`: each row of the speed table beside its baseline, each in a process of its own."""

import subprocess
import sys

ROWS = ("turn", "telegram_press", "stats", "importing", "load")

failed = [
    name
    for name in sys.argv[1:] or ROWS
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode
]
sys.exit(f"Did not finish: {', '.join(failed)}" if failed else 0)
