"""The moderators' daily reports."""
