"""JSON Lines in and out: in batches when input is plentiful, and at once when it is not."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from io import BufferedIOBase
from typing import Any, TypeVar, cast

import typer

MAX_LINE_BYTES = 4_000_000
_CHUNK_BYTES = 1 << 18
_LINE_END = re.compile(rb"\r\n?|\n")
_ONE_A_LINE = "each line must hold one whole object, not an array or indented JSON (jq -c '.[]' converts an array)"

Item = TypeVar("Item")


def line_batches(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """The whole lines that each read brings. A line over the limit is cut just past it, so memory stays bounded."""
    unfinished, after_cr = b"", False
    while chunk := stream.read1(_CHUNK_BYTES):
        *lines, rest = _LINE_END.split(chunk.removeprefix(b"\n") if after_cr else chunk)
        after_cr = chunk.endswith(b"\r")
        if lines:
            yield [unfinished + lines[0], *lines[1:]]
            unfinished = b""
        unfinished += rest[: max(MAX_LINE_BYTES + 1 - len(unfinished), 0)]
    if unfinished:
        yield [unfinished]


def decode(data: bytes) -> str:
    """UTF-8, with or without a BOM. Raises ValueError, with the cause."""
    if b"\0" in data:
        raise ValueError("not UTF-8 text: it has zero bytes, as UTF-16 from PowerShell does; save it as UTF-8")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError("not UTF-8 text; save it as UTF-8") from error


def parse_line(line: bytes) -> dict[str, Any] | None:
    """The line's object with its keys in lower case, or None for a blank line. Raises ValueError, with the cause."""
    if len(line) > MAX_LINE_BYTES:
        raise ValueError(f"longer than {MAX_LINE_BYTES:,} bytes")
    if not (text := decode(line)).strip():
        return None
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON ({error.msg} at column {error.colno}); {_ONE_A_LINE}") from error
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    if not isinstance(value, dict):
        raise ValueError(f"not a JSON object; {_ONE_A_LINE}")
    # Of "Body" and "body", the one that is spelt as documented counts.
    return {key.strip().lower(): item for key, item in value.items()} | {
        key: item for key, item in value.items() if key == key.strip().lower()
    }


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
