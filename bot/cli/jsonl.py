"""JSON Lines in and out: in batches when input is plentiful, and at once when it is not."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from io import BufferedIOBase
from typing import Any, TypeVar, cast

import typer

MAX_LINE_BYTES = 4_000_000
_CHUNK_BYTES = 1 << 18

Item = TypeVar("Item")


def line_batches(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """The whole lines that each read brings. A line over the limit is cut just past it, so memory stays bounded."""
    unfinished = b""
    while chunk := stream.read1(_CHUNK_BYTES):
        *lines, rest = chunk.split(b"\n")
        if lines:
            yield [unfinished + lines[0], *lines[1:]]
            unfinished = b""
        unfinished += rest[: max(MAX_LINE_BYTES + 1 - len(unfinished), 0)]
    if unfinished:
        yield [unfinished]


def parse_line(line: bytes) -> dict[str, Any] | None:
    """The line's object, or None for a blank line. Raises ValueError, with the cause."""
    if len(line) > MAX_LINE_BYTES:
        raise ValueError(f"longer than {MAX_LINE_BYTES:,} bytes")
    try:
        text = line.decode("utf-8-sig")
        if not text.strip():
            return None
        value = json.loads(text)
    except UnicodeDecodeError as error:
        raise ValueError("not UTF-8 text; save the file as UTF-8") from error
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON ({error.msg} at column {error.colno}); each line must hold one object") from error
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def answer_lines(
    parse: Callable[[dict[str, Any]], Item],
    answer: Callable[[list[Item]], Sequence[dict[str, Any] | Exception]],
    stream: BufferedIOBase | None = None,
) -> None:
    """Write one line for each line of the stream (stdin by default) that isn't blank, in order.

    Where `parse` raises ValueError or `answer` returns an exception, the line is `{"error": ...}`, the rest go on,
    and the exit status is 1.
    """
    number, failed = 0, False
    for lines in line_batches(stream or cast(BufferedIOBase, sys.stdin.buffer)):
        items: dict[int, Item] = {}
        results: dict[int, dict[str, Any] | Exception] = {}
        for line in lines:
            number += 1
            try:
                if (value := parse_line(line)) is not None:
                    items[number] = parse(value)
            except ValueError as error:
                results[number] = error

        results.update(zip(items, answer(list(items.values())) if items else [], strict=True))
        for at, result in sorted(results.items()):
            if isinstance(result, Exception):
                result, failed = {"error": f"Line {at}: {str(result) or type(result).__name__}"}, True
            print(json.dumps(result))
        sys.stdout.flush()
    if failed:
        raise typer.Exit(1)
