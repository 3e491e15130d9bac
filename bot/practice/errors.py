"""The API's errors, as the practice site gives them."""

from bot.api.errors import ErrorId


class ApiError(Exception):
    def __init__(self, error_id: int, message: str) -> None:
        super().__init__(message)
        self.body = {"error_id": error_id, "error_name": ErrorId(error_id).name.lower(), "error_message": message}
