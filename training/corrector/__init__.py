"""Trains the edit tagger."""
