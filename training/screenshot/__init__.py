"""Training the first picture reader, and calibrating the check on its readings."""
