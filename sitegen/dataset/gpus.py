"""How many GPUs a run used. Runs on different numbers of them never compete for a best speed."""

from sitegen.identity.hardware import gpus_used
from sitegen.records import Record


def gpu_count(record: Record) -> int:
    """A tag states the number, whatever the banner lists. A run on the CPU counts with those on one GPU."""
    return record.origin.gpus or (1 if record.backend.name == "CPU" else max(1, gpus_used(record.setup)))


def gpu_label(record: Record) -> str:
    """Return words such as `2 GPUs`, or nothing for one."""
    count = gpu_count(record)
    if "rpc" in record.model.badges:
        return f"{count} GPUs, RPC" if count > 1 else "RPC"
    return f"{count} GPUs" if count > 1 else ""


def ran_on_cpu(record: Record) -> bool:
    """A run on the CPU may list a GPU all the same."""
    name = (record.backend.name or "").lower()
    return name.startswith(("cpu", "blas", "openblas")) or ("n_gpu_layers", 0) in record.setup.settings
