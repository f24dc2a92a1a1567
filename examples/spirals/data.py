"""Points on two spirals, which no straight line can tell apart."""

import torch


def spirals(count: int, seed: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the points, and for each the spiral that it is on."""
    random = torch.Generator().manual_seed(seed)
    labels = torch.randint(2, (count,), generator=random)
    radius = 0.2 + torch.rand(count, generator=random)
    angle = 7 * radius + torch.pi * labels + 0.2 * torch.randn(count, generator=random)
    return torch.stack([radius * angle.cos(), radius * angle.sin()], dim=1), labels
