"""Trains the line classifier that finds bare code."""
