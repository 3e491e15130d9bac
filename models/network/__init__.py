"""What the networks share: devices, batches, weight files and beam search."""
