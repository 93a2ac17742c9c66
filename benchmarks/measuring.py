"""Time and memory of a whole command, its worker processes included. Linux and macOS."""

import os
import statistics
import subprocess
import sys
import time

HEADWORKS = [sys.executable, "-m", "headworks"]


def measured(*command):
    """Seconds, and the peak MB of the largest of its processes."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{command} exited {process.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def medians(rounds):
    """From one dictionary of figures a round. Rounds interleave the commands, so that a busy spell slows them all."""
    return {name: statistics.median(figures[name] for figures in rounds) for name in rounds[0]}
