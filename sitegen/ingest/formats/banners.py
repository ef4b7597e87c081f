"""Device banners: the lines in which a backend lists the devices it can see."""

import re
from typing import NamedTuple

from sitegen.records import Device

# RADV names the chip; ROCm names the same chip by its gfx target.
_RADV_CHIPS = {
    "VEGA10": "gfx900",
    "VEGA20": "gfx906",
    "RENOIR": "gfx90c",
    "NAVI10": "gfx1010",
    "NAVI21": "gfx1030",
    "NAVI22": "gfx1031",
    "NAVI23": "gfx1032",
    "VANGOGH": "gfx1033",
    "NAVI24": "gfx1034",
    "REMBRANDT": "gfx1035",
    "RAPHAEL_MENDOCINO": "gfx1036",
    "NAVI31": "gfx1100",
    "NAVI32": "gfx1101",
    "NAVI33": "gfx1102",
    "PHOENIX": "gfx1103",
    "STRIX_HALO": "gfx1151",
    "NAVI44": "gfx1200",
}
_INTEGRATED = re.compile(r"gfx(?:902|909|90c|103[3567]|1103|115\d)")

_FOUND = re.compile(r"(?:ggml_cuda_init|ggml_init_cublas|ggml_vulkan): [fF]ound (\d{1,3}) (\w+) devices(?!::)")
_NONE_FOUND = re.compile(r"ggml_(vulkan): No devices found|ggml_\w+: failed to initialize (CUDA|ROCm)")
_CUDA_DEVICE = re.compile(r"Device (\d{1,3}): (.+?), (?:compute capability (\d+\.\d+)|(gfx[0-9a-f]+))")
_VULKAN_DEVICE = re.compile(r"(?:ggml_vulkan: (\d{1,3}) = |Vulkan(\d{1,3}): |ggml_vulkan: Using )([^|]+)\|(.*)")
_SYCL_DEVICE = re.compile(r"\|\s*(\d{1,3})\|\s*\[\w+:gpu:\d+\]\|([^|]+)\|(?:[^|]*\|){4}\s*(\d{1,9})M\|([^|]*)")
_NAMED_DEVICES = (
    ("Metal", re.compile(r"ggml_metal_\w+: (?:GPU name:|picking default device:) +(?:MTL\d+ \((.+)\)|(?!MTL\d)(.+))")),
    ("OpenCL", re.compile(r"ggml_opencl: (?:device|selecting device): '(.+?)(?: \(OpenCL.*)?'")),
)
_LOADED = re.compile(r"load_backend: loaded (\w+) backend")
_BRACKET = re.compile(r"(.+) \(([^()]+)\)")


class Banner(NamedTuple):
    """One banner line: a backend announces itself, finds nothing, or describes a device."""

    backend: str
    event: str  # "found", "none", "device" or "loaded"
    slot: int = 0
    device: Device | None = None


def parse_banner(line: str) -> Banner | None:
    if match := _FOUND.match(line):
        return Banner(match[2], "found" if int(match[1]) else "none")
    if match := _NONE_FOUND.match(line):
        return Banner("Vulkan" if match[1] else match[2], "none")
    if match := _CUDA_DEVICE.match(line):
        memory = re.search(r"VRAM: (\d{1,9}) MiB", line)
        arch = match[4] or f"cc {match[3]}"
        integrated = True if _INTEGRATED.fullmatch(arch) else None
        device = Device(match[2], arch, None, int(memory[1]) if memory else None, integrated)
        return Banner("ROCm" if match[4] or "Radeon" in match[2] else "CUDA", "device", int(match[1]), device)
    if match := _VULKAN_DEVICE.match(line):
        return Banner("Vulkan", "device", int(match[1] or match[2] or 0), _vulkan_device(match[3].strip(), match[4]))
    if match := _SYCL_DEVICE.match(line):
        return Banner("SYCL", "device", int(match[1]), Device(match[2].strip(), None, match[4].strip(), int(match[3])))
    for backend, pattern in _NAMED_DEVICES:
        if match := pattern.match(line):
            return Banner(backend, "device", 0, Device(match[match.lastindex or 1].strip()))
    match = _LOADED.match(line)
    return Banner(match[1], "loaded") if match else None


def devices_from_names(gpu_info: str, *, old_style: bool) -> tuple[Device, ...]:
    """Read the `gpu_info` field. Names may hold commas in brackets, and slashes between spaces."""
    names = re.split(r", (?![^()]{0,80}\))|(?<! )/(?! )" if old_style else r", (?![^()]{0,80}\))", gpu_info)
    return tuple(_with_chip(Device(name.strip())) for name in names if name.strip())


def _vulkan_device(description: str, features: str) -> Device:
    match = _BRACKET.fullmatch(description)
    name, driver = (match[1], match[2]) if match and not match[2].startswith("RADV ") else (description, None)
    uma = re.search(r"uma: (\d)", features)
    return _with_chip(Device(name, driver=driver, integrated=uma[1] == "1" if uma else None))


def _with_chip(device: Device) -> Device:
    """Move `(RADV NAVI31)` from a name to the architecture and the driver."""
    name, found, chip = device.name.removesuffix(")").rpartition(" (RADV ")
    if not found:
        return device
    arch = chip.lower().partition("_")[0] if chip.startswith("GFX") else _RADV_CHIPS.get(chip)
    integrated = device.integrated or (True if _INTEGRATED.fullmatch(arch or "") else device.integrated)
    return Device(name, arch, "radv", None, integrated)
