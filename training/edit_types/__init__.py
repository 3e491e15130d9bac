"""Label mining, pretraining and evaluation for the edit-type network."""
