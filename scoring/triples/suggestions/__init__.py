"""Facts that the text supports and the knowledge base lacks."""
