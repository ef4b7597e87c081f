"""The devices that a run's banners list."""

from sitegen.ingest.formats.banners import Banner
from sitegen.records import Device

_MOST_DEVICES = 50
_MOST_BACKENDS = 50


class DeviceList:
    """Takes the lines of banners in their order."""

    __slots__ = ("backends", "devices")

    def __init__(self) -> None:
        self.backends: dict[str, str] = {}  # what each one announced: "found", "none" or "loaded"
        self.devices: dict[tuple[str, int], Device] = {}  # by backend and index

    def add(self, banner: Banner) -> None:
        if banner.device:
            self._add_device(banner, banner.device)
        elif (banner.is_start or banner.backend not in self.backends) and len(self.backends) < _MOST_BACKENDS:
            self.backends[banner.backend] = banner.event

    def _add_device(self, banner: Banner, device: Device) -> None:
        backend = banner.backend
        if backend == "CUDA":  # Its relatives describe devices in the same words.
            backend = next((name for name in ("CUDA", "MUSA", "ROCm") if name in self.backends), backend)
        known = {slot: seen for (name, slot), seen in self.devices.items() if name == backend}
        if banner.event == "dropped":
            for slot in [slot for slot in known if known[slot] == device] or list(known)[-1:]:
                del self.devices[backend, slot], known[slot]
            if not known:
                self.backends[backend] = "none"
        elif banner.event == "listed":  # A banner says more than this list.
            self.devices.setdefault((backend, banner.slot), device)
        elif backend != "OpenCL":
            self.devices[backend, banner.slot] = device
        elif device not in known.values() and len(known) < _MOST_DEVICES:  # OpenCL's lines have no number.
            self.devices[backend, 1 + max(known, default=-1)] = device
            self.backends.pop(backend, None)
