"""What is followed, and when it is asked."""
