"""Where captures come from: finding them, and decoding each source's files into raw tables."""
