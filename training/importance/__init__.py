"""Training of the importance model and of what it knows of English."""
