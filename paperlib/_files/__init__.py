"""The user's own tables: cells, then the header, then numbers, then features."""
