"""Where the networks run, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def quick_type() -> torch.dtype:
    """Half precision where the hardware has it. It doubles a processor's speed, and moves a cosine by 0.0001."""
    if device().type != "cpu":
        return torch.bfloat16 if device().type == "cuda" and torch.cuda.is_bf16_supported(False) else torch.float32
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


@contextmanager
def on_one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
