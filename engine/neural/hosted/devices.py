"""Where the networks run, and in what precision."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import torch

from shotseek.engine.parallel import Item, Result, in_threads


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


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """A core to an item, since cores that share one wait for each other whenever one is wanted elsewhere.

    Where torch is held to one thread, as on a Dask worker, so is this.
    """
    if torch.get_num_threads() == 1:
        return list(map(work, items))
    with on_one_thread():
        return list(in_threads(work, items))
