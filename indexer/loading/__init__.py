"""Documents into the engine, once each."""
