"""Faster linear layers, where an encoder spends four fifths of its time."""

import platform

import torch
from torch import nn


class OneDnnLinear(nn.Linear):
    """The same float32 product as a 1 x 1 convolution, which torch hands to oneDNN.

    torch's own choice, MKL, runs at half the speed on AMD processors with AVX-512.
    """

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        image = input.reshape(1, -1, 1, self.in_features).permute(0, 3, 1, 2)
        output = torch.mkldnn_convolution(
            image, self.weight[:, :, None, None], self.bias, (0, 0), (1, 1), (1, 1), 1
        )
        return output.permute(0, 2, 3, 1).reshape(*input.shape[:-1], self.out_features)


class HalfLinear(nn.Linear):
    """The product in 16 bits. The float32 weights stay, so that saving loses nothing."""

    half_weight: torch.Tensor
    half_bias: torch.Tensor | None

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        half_input = input.to(self.half_weight.dtype)
        return nn.functional.linear(half_input, self.half_weight, self.half_bias).float()


class Int8Linear(nn.Linear):
    """The product in 8-bit integers. A scale for each token confines the harm of outliers."""

    integer_weight: torch.Tensor
    weight_scale: torch.Tensor

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        rows, scale = _quantized(input.reshape(-1, self.in_features))
        output = (torch._int_mm(rows, self.integer_weight) * scale).mul_(self.weight_scale)
        if self.bias is not None:
            output += self.bias
        return output.view(*input.shape[:-1], -1)


def _quantized(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scale = rows.abs().amax(1, keepdim=True).clamp_min(1e-12) / 127
    return (rows / scale).round_().to(torch.int8), scale


def fast_type(device: str) -> torch.dtype | None:
    """The best narrow type that the device multiplies natively, if there is one."""
    if device != "cpu":
        return torch.float16
    if not (hasattr(torch.cpu, "get_capabilities") and torch.backends.mkldnn.is_available()):
        return None
    capabilities = torch.cpu.get_capabilities()
    if any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")):
        return torch.bfloat16
    return torch.int8 if capabilities.get("avx512_vnni") else None


def speed_up(model: nn.Module, device: str, precision: str) -> None:
    """Change how the model's linear layers compute, in place, keeping their names and weights."""
    dtype = fast_type(device) if precision == "fast" else None
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    for layer in [module for module in model.modules() if type(module) is nn.Linear]:
        if dtype == torch.int8:
            layer.__class__ = Int8Linear
            weight, scale = _quantized(layer.weight.detach())
            layer.register_buffer("integer_weight", weight.T.contiguous(), persistent=False)
            layer.register_buffer("weight_scale", scale[:, 0], persistent=False)
        elif dtype is not None:
            layer.__class__ = HalfLinear
            for name, values in (("half_weight", layer.weight), ("half_bias", layer.bias)):
                half = None if values is None else values.detach().to(dtype)
                layer.register_buffer(name, half, persistent=False)
        elif device == "cpu" and x86 and torch.backends.mkldnn.is_available():
            layer.__class__ = OneDnnLinear
