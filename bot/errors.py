"""The root of the errors that are told to a person as a message, with no traceback."""


class CopydeskError(Exception):
    """Its text names the cause, and holds no secret."""
