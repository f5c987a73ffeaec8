"""Text in SQL, for the places where it cannot be bound."""

from __future__ import annotations


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
