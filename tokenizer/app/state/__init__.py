"""What one visitor has loaded and typed, and its place in the address."""
