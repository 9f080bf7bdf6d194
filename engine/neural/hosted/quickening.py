"""Making a picture network quick: its layers multiply bytes, on an x86 processor."""

from typing import Any

import torch

from shotseek.engine.neural.hosted.devices import device, quick_type
from shotseek.engine.neural.rounding import WAYS, rounded

_TRIED = {"siglip", "xclip"}  # the kinds whose embeddings are known to move no more than storing them does
_USUAL_ROWS = 400  # a hint for the weights' layout
_ZERO = 128


def quickened(model: Any) -> Any:
    """It is changed, and moved to where it runs."""
    if device().type == "cpu" and model.config.model_type in _TRIED and torch.cpu.get_capabilities().get("avx2"):
        vision = model.vision_model
        vision.embeddings.patch_embedding = _Patches(vision.embeddings.patch_embedding)
        for layer in vision.encoder.layers:
            _replace_linears(layer)
            if model.config.vision_config.hidden_act == "gelu_pytorch_tanh":
                layer.mlp.activation_fn = torch.nn.GELU()  # which that approximates, and is here six times as quick
        if model.config.model_type == "xclip":  # of its last layer, only the first token is read
            vision.encoder.layers[-1].mlp.register_forward_pre_hook(lambda _, inputs: inputs[0][:, :1])
    return model.to(device(), quick_type())


def _replace_linears(module: Any) -> None:
    for name, part in module.named_children():
        if isinstance(part, torch.nn.Linear) and part.bias is not None and part.in_features % WAYS == 0:
            setattr(module, name, _ByteLinear(part))
        else:
            _replace_linears(part)


class _Patches(torch.nn.Module):
    """A convolution whose windows do not overlap, as the product of matrices that it is."""

    def __init__(self, convolution: Any) -> None:
        super().__init__()
        self.weight, self.bias = convolution.weight, convolution.bias

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        side = self.weight.shape[-1]
        patches = pictures.unfold(2, side, side).unfold(3, side, side).permute(0, 2, 3, 1, 4, 5).flatten(3)
        return torch.nn.functional.linear(patches, self.weight.flatten(1), self.bias).permute(0, 3, 1, 2)


class _ByteLinear(torch.nn.Module):
    """Each token has its own scale, so a picture's embedding does not depend on the others in its batch."""

    def __init__(self, linear: Any) -> None:
        super().__init__()
        abilities = torch.cpu.get_capabilities()
        # Without VNNI, pairs of products are summed in 16 bits, which full bytes would overflow.
        most = 127 if abilities.get("avx512_vnni") or abilities.get("avx_vnni") else 63
        levels, units = _rounded(linear.weight.detach(), most, 0)
        weights = torch.ops.onednn.qlinear_prepack(levels.view(torch.int8), [_USUAL_ROWS, linear.in_features])
        self._weights = weights, units.flatten() / WAYS, torch.zeros(len(levels), dtype=torch.long)
        self.bias = linear.bias

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        levels, units = _rounded(tokens.flatten(0, -2), 127, _ZERO)
        sums = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _ZERO, *self._weights, None, 1.0, 0, tokens.dtype, "none", [], ""
        )
        return torch.addcmul(self.bias, sums, units.to(sums.dtype), out=sums).unflatten(0, tokens.shape[:-1])


def _rounded(rows: torch.Tensor, most: int, zero: int) -> tuple[torch.Tensor, torch.Tensor]:
    bits = rows.contiguous().view(torch.int16 if rows.dtype == torch.bfloat16 else torch.int32)
    levels, units = rounded(bits.numpy(), most, zero)
    return torch.from_numpy(levels), torch.from_numpy(units)
