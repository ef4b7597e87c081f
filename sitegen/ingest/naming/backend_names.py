"""The name of a backend, from what a log shows. The `backend` column lists what was loaded, not what was used."""

import re
from collections.abc import Collection, Iterable

from sitegen.records import Device

_KNOWN = ("CPU", "CUDA", "ROCm", "Vulkan", "Metal", "BLAS", "OpenCL", "SYCL", "RPC", "MUSA", "CANN", "HTP")
_SPELLINGS = {name.lower(): name for name in _KNOWN} | {"mtl": "Metal", "hip": "ROCm", "gpuopencl": "OpenCL"}
_HOST_LIBRARIES = ("BLAS", "ZenDNN", "zDNN")
_VULKAN_DRIVERS = {"radv": "Vulkan_radv", "AMD open-source driver": "Vulkan_amdvlk"}


def loaded_backends(printed: str) -> set[str]:
    names = {name.strip() for name in re.split(r"[,+]", printed)}
    return {_spelled(name) for name in names if name}


def gpu_backends(loaded: Iterable[str]) -> set[str]:
    return set(loaded) - {"CPU", "RPC", *_HOST_LIBRARIES}


def name_backend(
    loaded: Collection[str], *, absent: Collection[str], chosen: str, vulkan: Iterable[Device], is_remote: bool
) -> str:
    """`absent` backends found no device, `chosen` is the `dev` setting, and `vulkan` is what Vulkan can see."""
    gpus = gpu_backends(loaded) - set(absent)
    named = [] if chosen == "auto" else re.findall(r"([A-Za-z]{1,20}+)(\d{0,3})", chosen)
    picked = [(_spelled(name), int(slot or 0)) for name, slot in named]
    picked_names = {name for name, _ in picked}
    if picked and picked_names <= {"none", "CPU", *_HOST_LIBRARIES}:
        gpus = set()
    elif picked:
        gpus = gpus & picked_names or gpus
    if gpus == {"Vulkan"}:
        gpus = {_vulkan_name(list(vulkan), {slot for name, slot in picked if name == "Vulkan"})}
    names = sorted(gpus) or [next((name for name in _HOST_LIBRARIES if name in loaded), "CPU")]
    uses_rpc = set(loaded) == {"RPC"} or "RPC" in picked_names or (is_remote and not picked)
    return "+".join([*names, "RPC"] if uses_rpc else names)


def _spelled(name: str) -> str:
    return _SPELLINGS.get(name.lower(), name)


def _vulkan_name(devices: list[Device], slots: set[int]) -> str:
    used = [device for slot, device in enumerate(devices) if slot in slots]
    hardware = [device for device in devices if device.driver != "llvmpipe"]
    used = used or [device for device in hardware if not device.integrated] or hardware
    drivers = {device.driver or "" for device in used}
    return _VULKAN_DRIVERS.get(drivers.pop(), "Vulkan") if len(drivers) == 1 else "Vulkan"
