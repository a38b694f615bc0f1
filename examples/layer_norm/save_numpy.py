"""Saves a layer norm's inputs as in.npz, and its right outputs as out.npz."""

import numpy as np

random = np.random.default_rng(0)
x = random.normal(3, 2, (64, 1000)).astype(np.float32)
weight, bias = random.normal(size=(2, 1000)).astype(np.float32)
eps = 1e-5

mean = x.mean(axis=1, dtype=np.float64)
rstd = 1 / np.sqrt(x.var(axis=1, dtype=np.float64) + eps)
y = (x - mean[:, None]) * rstd[:, None] * weight + bias

np.savez("in.npz", x=x, weight=weight, bias=bias, eps=eps)
np.savez("out.npz", y=y.astype("f4"), mean=mean.astype("f4"), rstd=rstd.astype("f4"))
