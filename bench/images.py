"""The images that the labelling is timed on, and their right labels."""

import torch


def make_images(kind: str, batch: int, side: int) -> torch.Tensor:
    """[batch, 1, side, side] of uint8: smooth blobs, 50% noise, or one snake through every second row."""
    noise = torch.rand(batch, 1, side, side, device="cuda")
    if kind == "noise":
        return (noise < 0.5).to(torch.uint8)
    if kind == "blobs":
        coarse = noise[..., : side // 32, : side // 32]
        return (torch.nn.functional.interpolate(coarse, size=side, mode="bicubic") > 0.5).to(torch.uint8)
    snake = torch.zeros_like(noise, dtype=torch.uint8)
    snake[..., ::2, :] = snake[..., 1::4, -1] = snake[..., 3::4, 0] = 1
    return snake


def joined_pairs(images: torch.Tensor) -> torch.Tensor:
    """[2, pairs]: the flat indices of neighbours that hold the same non-zero value."""
    index = torch.arange(images.numel(), device=images.device).view(images.shape)
    whole, but_first, but_last = slice(None), slice(1, None), slice(None, -1)
    pairs = []
    for here, there in (
        ((..., whole, but_last), (..., whole, but_first)),
        ((..., but_last, but_first), (..., but_first, but_last)),
        ((..., but_last, whole), (..., but_first, whole)),
        ((..., but_last, but_last), (..., but_first, but_first)),
    ):
        joined = (images[here] == images[there]) & (images[here] != 0)
        pairs.append(torch.stack([index[here][joined], index[there][joined]]))
    return torch.cat(pairs, dim=1)


def reference_components(images: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Labels and sizes in plain PyTorch: hang each root under the least root that it touches, flatten, and repeat."""
    root = torch.arange(images.numel(), device=images.device)
    pairs = joined_pairs(images)
    while pairs.numel():
        root.scatter_reduce_(0, pairs.amax(0), pairs.amin(0), "amin")
        while not torch.equal(root, root[root]):
            root = root[root]
        pairs = root[pairs]
        pairs = pairs[:, pairs[0] != pairs[1]]
    foreground = images != 0
    return (root + 1).view(images.shape) * foreground, torch.bincount(root)[root].view(images.shape) * foreground
