"""The parts of the reference that `make docs` writes, through cog."""

from typer.main import get_command

from opprof import etl
from opprof.cli.commands import application
from opprof.etl.engine.thresholds import as_constant
from tests.surface.listing import choices, hints_of


def _table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(
        f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines
    )


def _code(text):
    return f"<code>{text}</code>" if "|" in text else f"`{text}`"


def _parameter(parameter, hint):
    value = (
        "" if getattr(parameter, "is_flag", False) else parameter.metavar or "|".join(choices(hint))
    )
    names = "" if parameter.param_type_name == "argument" else ", ".join(parameter.opts)
    return _code(f"{names} {value}".strip()), parameter.help + " Required." * parameter.required


def commands():
    """An option that is the same in many commands is described once, at the end."""
    by_name = get_command(application()).commands
    rows = {
        name: [_parameter(each, hints_of(command).get(each.name)) for each in command.params]
        for name, command in by_name.items()
    }
    every_row = [row for own in rows.values() for row in own]
    shared = [row for row in dict.fromkeys(every_row) if every_row.count(row) > 2]
    parts = []
    for name, command in by_name.items():
        parts += [f"## {name}", command.help]
        if own := [row for row in rows[name] if row not in shared]:
            parts.append(_table(["Argument or option", "Meaning"], own))
        if others := [row[0] for row in rows[name] if row in shared]:
            parts.append(f"[Shared options](#shared-options): {', '.join(others)}.")
    return "\n\n".join(
        [*parts, "## Shared options", _table(["Argument or option", "Meaning"], shared)]
    )


def thresholds():
    listed = etl.thresholds(db=None).thresholds
    rows = [(_code(each.name), as_constant(each.default_value), each.meaning) for each in listed]
    return _table(["Name", "Default", "Meaning"], rows)
