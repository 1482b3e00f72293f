"""Text as the engine handles it: spans, the byte alphabet, patterns and Unicode tables."""
