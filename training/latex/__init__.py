"""Makes and mines LaTeX edit pairs, and trains the span tagger and the transformer on them."""
