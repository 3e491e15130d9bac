"""Where a network runs, and at which precision."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Self

import torch


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA where present and otherwise the CPU. Raises ValueError for a device that this machine lacks."""
    name = name.strip().lower()
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    present = ["cpu", *(["cuda", *gpus] if gpus else []), *(["mps"] if torch.backends.mps.is_available() else [])]
    if name not in present:
        raise ValueError(f"There is no device {name!r} here. Choose from auto, {', '.join(present)}.")
    return torch.device(name)


def has_fast_bf16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16 itself. Emulating it is several times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)


def autocast(device: torch.device, enabled: bool = True) -> torch.autocast:
    """For training: a context that computes in bfloat16 where that is fast, and does nothing elsewhere."""
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled and has_fast_bf16(device))


@dataclass(frozen=True)
class Arithmetic:
    """How the two large networks compute when they score. With the defaults, in float32."""

    device: torch.device
    half: torch.dtype | None = None
    int8: bool = False  # For the encoder's layers.

    @classmethod
    def fastest(cls, device: torch.device) -> Self:
        if device.type != "cpu":
            return cls(device, torch.float16)  # Every GPU has it, and it is more exact than bfloat16.
        int8 = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2", False)
        return cls(device, torch.bfloat16 if has_fast_bf16(device) else None, int8)

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, self.half) if self.half else nullcontext()

    def __str__(self) -> str:
        name = torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else self.device.type.upper()
        return f"{name} ({'int8' if self.int8 else str(self.half or torch.float32).removeprefix('torch.')})"


def map_tensors(nest: Any, change: Callable[[torch.Tensor], torch.Tensor]) -> Any:
    """Change every tensor in nested tuples, named tuples, lists and dicts. Anything else passes through."""
    if isinstance(nest, torch.Tensor):
        return change(nest)
    if isinstance(nest, dict):
        return {key: map_tensors(part, change) for key, part in nest.items()}
    if isinstance(nest, tuple | list):
        return getattr(nest, "_make", type(nest))(map_tensors(part, change) for part in nest)
    return nest


def to_device(nest: Any, device: torch.device) -> Any:
    return map_tensors(nest, lambda tensor: tensor.to(device))
