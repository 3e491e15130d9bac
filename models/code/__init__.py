"""Finds code that is not formatted as code, and proposes the markup."""
