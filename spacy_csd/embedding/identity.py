"""Telling encoders apart by what they are, whatever name or folder they came from."""

import hashlib
from collections.abc import Iterable

import torch

VALUES_PER_TENSOR = 64


def fingerprint(weights: Iterable[tuple[str, torch.Tensor]], pooling: str) -> str:
    """A short hash of the pooling and of values from across every weight tensor.

    Models store it, so it must not depend on tensors' names or order, which libraries change.
    """
    samples = []
    for name, tensor in weights:
        if "pooler" not in name:  # Unused, and random if the checkpoint lacks it.
            values = tensor.detach().flatten()
            sample = values[:: max(1, len(values) // VALUES_PER_TENSOR)]
            samples.append(sample.float().cpu().numpy().astype("<f4").tobytes())
    return hashlib.sha256(pooling.encode() + b"".join(sorted(samples))).hexdigest()[:16]
