"""Writing captures, for `synth` and `CaptureWriter`."""
