"""The character-level encoder-decoder of Chen, Xing and Liu 2017."""
