"""What all visitors share: the caches, and the worker processes that do long work. Nothing here draws."""
