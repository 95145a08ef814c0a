"""Wikipedia's sentences and facts into the engine."""
