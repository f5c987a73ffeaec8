"""`*_ascend_pt` folders: what `torch_npu.profiler` writes around a `PROF_*` folder."""
