"""Device, precision and threads, decided here and nowhere else."""

import ctypes
import logging
import os
import platform
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ufer.runtime.errors import InputError

if TYPE_CHECKING:
    from torch import Tensor

log = logging.getLogger(__name__)


def get_core_count() -> int:
    """Return ``$UFER_THREADS``, or the number of cores that this process may use."""
    if value := os.environ.get("UFER_THREADS"):
        if not value.isdecimal() or int(value) < 1:
            raise InputError(f"UFER_THREADS must be an integer above 0, not {value!r}")
        return int(value)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def get_torch_device() -> str:
    """Return ``cuda`` if a GPU is visible and PyTorch is built for it, or else ``cpu``."""
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


@cache
def get_inference_device() -> str:
    """Return ``cuda`` if a GPU is visible and CTranslate2 can compute on it, or else ``cpu``."""
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        return "cpu"
    if _load_cublas():
        return "cuda"
    log.warning(
        "using the CPU, as CTranslate2 needs cuBLAS 12 for the GPU: pip install nvidia-cublas-cu12"
    )
    return "cpu"


def _load_cublas() -> bool:
    """Load cuBLAS 12 from the system or from NVIDIA's wheel, and return whether that succeeded.

    CTranslate2 opens it by name at its first matrix product, and finds one that is already loaded.
    PyTorch installs cuBLAS 13, which has another name.
    """
    is_windows = platform.system() == "Windows"
    directory, name = ("bin", "cublas64_12.dll") if is_windows else ("lib", "libcublas.so.12")
    wheel_paths = (Path(entry, "nvidia", "cublas", directory, name) for entry in sys.path if entry)
    for path in (name, *filter(Path.exists, wheel_paths)):
        try:
            ctypes.CDLL(str(path), winmode=0 if path == name else None)  # 0 searches PATH
        except OSError:
            continue
        return True
    return False


def get_inference_options() -> dict[str, Any]:
    """Return the options for a CTranslate2 model.

    One batch on each core beats one batch on all cores. Half precision is bfloat16 only, because
    T5 overflows in float16.
    """
    import ctranslate2

    supported = ctranslate2.get_supported_compute_types(get_inference_device())
    if get_inference_device() == "cuda":
        compute_type = "bfloat16" if "bfloat16" in supported else "float32"
        return {"device": "cuda", "compute_type": compute_type}
    compute_type = "int8_float32" if "int8_float32" in supported else "float32"
    return {
        "device": "cpu",
        "compute_type": compute_type,
        "inter_threads": get_core_count(),
        "intra_threads": 1,
    }


def get_batch_token_count() -> int:
    """Return how many tokens to put in one batch for inference."""
    return 8192 if get_inference_device() == "cuda" else 768


def has_bfloat16() -> bool:
    """Return whether the hardware computes bfloat16 natively. Emulation is slower than fp32."""
    import torch

    if get_torch_device() == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def prepare_pytorch() -> None:
    """Set PyTorch's threads, and have glibc keep freed memory.

    glibc otherwise hands each large tensor back to the system, and the page faults of taking the
    memory again cost over a quarter of a training step.
    """
    import torch

    torch.set_num_threads(get_core_count())
    if get_torch_device() == "cpu" and platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4  # from malloc.h
        ctypes.CDLL(None).mallopt(mmap_max, 0)
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)


def pad_rows(rows: Sequence[Sequence[float]], value: int) -> Tensor:
    """Return rows of unequal length as one tensor on the device: (rows, longest)."""
    import torch

    longest = max(map(len, rows))
    return torch.tensor(
        [[*row, *[value] * (longest - len(row))] for row in rows], device=get_torch_device()
    )


def is_out_of_memory(error: RuntimeError) -> bool:
    return "out of memory" in str(error)  # CTranslate2 has no class of its own for it


def retry_on_oom[T, R](compute: Callable[[list[T]], Iterable[R]], batch: list[T]) -> list[R]:
    """Compute a batch, and halve it for as long as the device runs out of memory."""
    try:
        return list(compute(batch))
    except RuntimeError as error:
        if not is_out_of_memory(error) or len(batch) == 1:
            raise
    half = len(batch) // 2
    return retry_on_oom(compute, batch[:half]) + retry_on_oom(compute, batch[half:])


def map_batches[T, R](
    compute: Callable[[list[T]], Iterable[R]], batches: Iterable[list[T]], worker_count: int = 0
) -> list[list[R]]:
    """Compute batches with `retry_on_oom`, in `worker_count` threads or one for each core."""
    pool = ThreadPoolExecutor(
        worker_count or (get_core_count() if get_inference_device() == "cpu" else 1)
    )
    try:
        return list(pool.map(lambda batch: retry_on_oom(compute, batch), batches))
    finally:
        pool.shutdown(cancel_futures=True)
