"""From hits to stories."""
