"""Trains the character-level encoder-decoder on mined sentence pairs."""
