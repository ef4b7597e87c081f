"""The computer that runs the jobs. Its name is not recorded."""

import platform
import re
from contextlib import suppress
from pathlib import Path

import psutil

from sitegen.ingest.stored.job_record import Host


def describe_host() -> Host:
    system, cpu = f"{platform.system()} {platform.release()}", None
    with suppress(OSError):
        system = f"{platform.freedesktop_os_release()['PRETTY_NAME']}, {system}"
    with suppress(OSError):
        cpu = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text("utf-8", "replace"))
    return Host(
        os=f"macOS {version}" if (version := platform.mac_ver()[0]) else system,
        cpu=cpu[1] if cpu else platform.processor() or platform.machine() or None,
        memory_bytes=psutil.virtual_memory().total,
    )
