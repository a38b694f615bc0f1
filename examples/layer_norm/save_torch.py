"""Saves a bf16 layer norm's inputs as in.safetensors, and its right outputs as out.safetensors."""

import torch
from safetensors.torch import save_file

x = torch.randn(256, 1024).bfloat16()
weight, bias = torch.randn(1024).bfloat16(), torch.randn(1024).bfloat16()
y, mean, rstd = torch.native_layer_norm(x.float(), [1024], weight.float(), bias.float(), 1e-5)

save_file({"x": x, "weight": weight, "bias": bias, "eps": torch.tensor(1e-5)}, "in.safetensors")
save_file({"y": y.bfloat16(), "mean": mean, "rstd": rstd}, "out.safetensors")
