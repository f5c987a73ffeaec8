"""Writing captures: `synth` and `CaptureWriter` for users, and `Scenario` for the tests."""
