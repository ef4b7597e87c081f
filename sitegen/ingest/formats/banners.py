"""Device banners: the lines in which a backend lists the devices it can see."""

import re
from typing import Literal, NamedTuple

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
    "NAVI48": "gfx1201",
}
_INTEGRATED = re.compile(r"gfx(?:902|909|90c|103[3567]|1103|115\d)")

_FOUND = re.compile(r"(?:ggml_cuda_init|ggml_init_cublas|ggml_vulkan): [fF]ound (\d{1,3}) (\w+) devices(?!::)")
_NONE_FOUND = (
    ("Vulkan", re.compile(r"ggml_vulkan: No devices found")),
    ("OpenCL", re.compile(r"ggml_opencl: (?:plat\w+ IDs not available|could(?:n't| not)? find any OpenCL devices)")),
    *((name, re.compile(rf"ggml_\w+: failed to initialize {name}")) for name in ("CUDA", "ROCm", "MUSA", "CANN")),
)
_DROPPED = re.compile(r"ggml_opencl: drop unsupported device(?: '(.+)')?")
_INTEL_CHIP = re.compile(r"(Intel.+) \(([A-Z][A-Z0-9]{2,5}(?:[ -][A-Z0-9.]{1,6}){0,2})\)")
_CUDA_DEVICE = re.compile(r"Device (\d{1,3}): (.+?), (?:compute capability (\d+\.\d+)|(gfx[0-9a-f]+))")
_VULKAN_DEVICE = re.compile(r"(?:ggml_vulkan: (\d{1,3}) = |Vulkan(\d{1,3}): |ggml_vulkan: Using )([^|]+)\|(.*)")
_SYCL_DEVICE = re.compile(r"\|\s*(\d{1,3})\|\s*\[\w+:gpu:\d+\]\|([^|]+)\|(?:[^|]*\|){4}\s*(\d{1,9})M\|([^|]*)")
_NAMED_DEVICES = (
    ("Metal", re.compile(r"ggml_metal_\w+: (?:GPU name:|picking default device:) +(?:MTL\d+ \((.+)\)|(?!MTL\d)(.+))")),
    ("OpenCL", re.compile(r"ggml_opencl: (?:device|selecting device): '(.+?)(?: \(OpenCL.*)?'")),
)
_LISTED = re.compile(r"(CUDA|ROCm|Vulkan|SYCL|MTL|Metal)(\d{0,3}): (.{1,200}) \((\d{1,9}) MiB, \d+ MiB free\)$")
_LOADED = re.compile(r"load_backend: loaded (\w+) backend")
_BRACKET = re.compile(r"(.+) \(([^()]+)\)")


class Banner(NamedTuple):
    """One banner line: a backend announces itself, finds nothing, or describes a device."""

    backend: str
    event: Literal["found", "none", "device", "listed", "dropped", "loaded"]
    slot: int = 0
    device: Device | None = None

    @property
    def is_start(self) -> bool:
        """Some backends describe their devices again for each model, but they announce themselves only once."""
        return self.event in ("found", "none")


def parse_banner(line: str) -> Banner | None:
    if match := _FOUND.match(line):
        return Banner(match[2], "found" if int(match[1]) else "none")
    if backend := next((name for name, pattern in _NONE_FOUND if pattern.match(line)), None):
        return Banner(backend, "none")
    if line.startswith("warning: not compiled with GPU offload support"):
        return Banner("CPU", "found")
    if match := _DROPPED.match(line):
        return Banner("OpenCL", "dropped", 0, Device(match[1] or ""))
    if match := _LOADED.match(line):
        return Banner(match[1], "loaded")
    return _device_line(line)


def _device_line(line: str) -> Banner | None:
    if match := _CUDA_DEVICE.match(line):
        memory = re.search(r"VRAM: (\d{1,9}) MiB", line)
        arch = match[4] or f"cc {match[3]}"
        integrated = True if _INTEGRATED.fullmatch(arch) else None
        device = Device(match[2], arch, None, int(memory[1]) if memory else None, integrated)
        return Banner("ROCm" if match[4] or "Radeon" in match[2] else "CUDA", "device", int(match[1]), device)
    if match := _VULKAN_DEVICE.match(line):
        return Banner("Vulkan", "device", int(match[1] or match[2] or 0), _vulkan_device(match[3].strip(), match[4]))
    if match := _SYCL_DEVICE.match(line):
        mib = round(int(match[3]) * 10**6 / 2**20)
        return Banner("SYCL", "device", int(match[1]), Device(match[2].strip(), None, match[4].strip(), mib))
    for backend, pattern in _NAMED_DEVICES:
        if match := pattern.match(line):
            return Banner(backend, "device", 0, Device(match[match.lastindex or 1].strip()))
    if match := _LISTED.match(line):
        device = _with_chip(Device(match[3], memory_mib=int(match[4])))
        return Banner(match[1].replace("MTL", "Metal"), "listed", int(match[2] or 0), device)
    return None


def devices_from_names(gpu_info: str, *, old_style: bool) -> tuple[Device, ...]:
    """Read the `gpu_info` field. Names may hold commas in brackets, and slashes between spaces."""
    names = re.split(r", (?![^()]{0,80}\))|(?<! )/(?! )" if old_style else r", (?![^()]{0,80}\))", gpu_info)
    return tuple(_with_chip(Device(name.strip())) for name in names if name.strip())


def _vulkan_device(description: str, features: str) -> Device:
    match = _BRACKET.fullmatch(description)
    has_driver = match and not match[2].startswith("RADV ") and not _INTEL_CHIP.fullmatch(description)
    name, driver = (match[1], match[2]) if match and has_driver else (description, None)
    uma = re.search(r"uma: (\d)", features)
    return _with_chip(Device(name, driver=driver, integrated=uma[1] == "1" if uma else None))


def _with_chip(device: Device) -> Device:
    """Move `(RADV NAVI31)` or `(BMG G21)` from a name to the architecture and the driver."""
    if intel := _INTEL_CHIP.fullmatch(device.name):
        return device._replace(name=intel[1], arch=intel[2])
    name, found, chip = device.name.removesuffix(")").rpartition(" (RADV ")
    if not found:
        return device
    arch = chip.lower().partition("_")[0] if chip.startswith("GFX") else _RADV_CHIPS.get(chip, chip)
    integrated = device.integrated or (True if _INTEGRATED.fullmatch(arch or "") else device.integrated)
    return Device(name, arch, "radv", None, integrated)
