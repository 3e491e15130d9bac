"""Writes small data dumps for tests."""

from xml.sax.saxutils import quoteattr

import py7zr


def table(root, rows):
    lines = [
        "  <row " + " ".join(f"{key}={quoteattr(str(value))}" for key, value in row.items()) + " />" for row in rows
    ]
    return "\r\n".join(['<?xml version="1.0" encoding="utf-8"?>', f"<{root}>", *lines, f"</{root}>"]).encode()


def revision(post, kind, text, guid, user=7, **more):
    return {"PostHistoryTypeId": kind, "PostId": post, "RevisionGUID": guid, "UserId": user, "Text": text, **more}


def write_dump(folder, posts=None, history=None):
    folder.mkdir(parents=True, exist_ok=True)
    if posts is not None:
        (folder / "Posts.xml").write_bytes(table("posts", posts))
    if history is not None:
        (folder / "PostHistory.xml").write_bytes(table("posthistory", history))
    return folder


def archived(folder, path, password=None):
    filters = None if password else [{"id": py7zr.FILTER_LZMA2, "preset": 0}]
    with py7zr.SevenZipFile(path, "w", filters=filters, password=password) as archive:
        for file in folder.iterdir():
            archive.write(file, file.name)
    return path


def write_bodies(folder, histories):
    """A dump with one post for each list of successive bodies."""
    rows = [
        revision(post, 5 if number else 2, body, f"{post}-{number}", user=7 + number)
        for post, bodies in enumerate(histories, 1)
        for number, body in enumerate(bodies)
    ]
    return write_dump(folder, history=rows)
