"""Optional: embedding and search on a Ray cluster. Workers need neardup installed, and no shared disk."""
