"""What other libraries' arrays need beyond the protocols."""

import sys
from typing import Any


def is_array(value: object) -> bool:
    """Whether it is an array of any library, ours and NumPy's included."""
    kind, name = type(value), "__cuda_array_interface__"
    # An object's own __getattr__ is not asked, since some answer to any name.
    has_dict = kind.__dictoffset__ != 0 and not isinstance(value, type)
    return hasattr(kind, "__dlpack__") or hasattr(kind, name) or (has_dict and name in vars(value))


def export(producer: Any, options: dict[str, Any]) -> tuple[Any, bool]:
    """The producer's DLPack capsule, and whether its memory must not be written."""
    torch, jax = sys.modules.get("torch"), sys.modules.get("jax")
    if torch is None or not isinstance(producer, torch.Tensor):
        # JAX takes its arrays to be constant, but its capsules do not say so.
        return producer.__dlpack__(**options), jax is not None and isinstance(producer, jax.Array)
    # A negative bit is a sign that is not in the tensor's memory, and DLPack drops it.
    is_copy = producer.is_neg()
    tensor = producer.resolve_neg() if is_copy else producer
    if not tensor.is_cuda or tensor.device.index == torch.cuda.current_device():
        return tensor.__dlpack__(**options), is_copy
    with torch.cuda.device(tensor.device):  # PyTorch exports only from its current device.
        return tensor.__dlpack__(**options), is_copy
