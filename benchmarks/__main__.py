"""`make bench`: each row of the speed table beside its baseline, each in a process of its own."""

import subprocess
import sys

from benchmarks.rig.targets import MISSED

ROWS = (
    "turn",
    "telegram_press",
    "stats",
    "gradebook",
    "importing",
    "syncing",
    "stalls",
    "overload",
    "load",
)

faults = []
for name in sys.argv[1:] or ROWS:
    status = subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode
    if status:
        faults.append(f"{name} {'missed a target' if status == MISSED else 'did not finish'}.")
sys.exit("\n".join(faults) or 0)
