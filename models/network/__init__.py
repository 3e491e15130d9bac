"""What the networks share: devices, weight files and beam search."""
