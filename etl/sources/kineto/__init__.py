"""The traces that `torch.profiler` writes on a GPU, through its library Kineto."""
