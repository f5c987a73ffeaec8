"""Writing captures, for the demo, the tests and the benchmark."""
