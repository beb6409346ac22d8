"""Shares arrays between PyTorch and Curium on a GPU, without a copy and with no wait on the host.

    CURIUM_LIBRARY=build/release/libcurium.so python3 examples/python/with_torch.py
"""

import torch

import curium

with torch.cuda.stream(torch.cuda.Stream()):
    x = torch.arange(1_000_000, dtype=torch.float64, device="cuda")
    shared = curium.from_dlpack(x)  # Curium's stream now follows PyTorch's
    y = torch.from_dlpack(shared * 2 + 1)  # and PyTorch's follows Curium's
    print("PyTorch sums Curium's result:", y.sum().item())
    print("They share one address:", torch.from_dlpack(shared).data_ptr() == x.data_ptr())
