"""What a reader is shown: the digest, dossiers and the inbox's pages."""
