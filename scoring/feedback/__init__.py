"""What users say of hits, and why a pair got its class."""
