"""Which program a word of a command names."""

from pathlib import PureWindowsPath

# Programs that only ask something else to start the benchmark. Ending them does not end it.
RELAYS = frozenset(
    {"ssh", "docker", "docker-compose", "podman", "nerdctl", "toolbox", "distrobox", "distrobox-enter", "kubectl"}
    | {"lxc", "incus", "wsl", "adb", "srun", "flatpak-spawn", "sudo"}
)


def program_name(word: str) -> str:
    """Return the name that a program has on any system: `ssh` for `C:/Windows/ssh.EXE`."""
    return PureWindowsPath(word).name.lower().removesuffix(".exe")


def is_llama_bench(word: str) -> bool:
    return program_name(word) in ("llama-bench", "llama")
