"""A script that ends the running job when `sitegen run` is killed and cannot. Else that job would keep the GPU.

Each line of its input is the process group that runs now, or is empty. The input ends when sitegen does.
"""

import os
import signal
import sys
from contextlib import suppress

if __name__ == "__main__":
    group = ""
    for line in sys.stdin:
        group = line.strip()
    if group:
        with suppress(OSError):
            os.killpg(int(group), signal.SIGKILL)
