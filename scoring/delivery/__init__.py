"""What each reader has been given, and sending the rest."""
