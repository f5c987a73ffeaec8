"""The exports that are more than one template copied to one file of a capture."""
