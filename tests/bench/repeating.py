"""A large trace from a real one: its events again and again, with later times and other ids."""

import json
import re
from decimal import Decimal

IDS = (
    *("id", "correlation", "External id", "connection_id", "correlation_id"),
    *("Python id", "Python parent id", "Sequence number"),
)
ID_STEP, PAUSE_US = 10**7, 200_000
# What differs in each round is a string with its first value and its step. `!` marks a number.
_VARYING = re.compile(r"@(\d+)\+(\d+)@")
_NUMBER = re.compile(r'"(@[^"]*)!"')


def varying(value, first, step, fraction=""):
    return f"@{first}+{step}@{fraction}{'' if isinstance(value, str) else '!'}"


def as_template(event, period_us):
    at = Decimal(event["ts"])
    event["ts"] = varying(event["ts"], int(at), period_us, f".{int(at % 1 * 1000):03}")
    for members in (event, event.get("args", {})):
        for key in IDS:
            if str(value := members.get(key)).isdigit() and int(value) < 2**62:
                members[key] = varying(value, value, ID_STEP)
    if event["name"].startswith("ProfilerStep#"):
        event["name"] = "ProfilerStep#@0+1@"
    return _NUMBER.sub(r"\1", json.dumps(event, default=float).replace("%", "%%")) + ",\n"


def write_repeated(source, path, size_bytes):
    from opprof.etl.sources.text.traces import head_of

    whole = json.loads(head_of(source, 2**28), parse_float=Decimal)
    is_object = isinstance(whole, dict)
    once, events = [], []
    for event in whole.pop("traceEvents") if is_object else whole:
        is_once = event["ph"] == "M" or event.get("cat") == "Trace" or "ts" not in event
        (once if is_once else events).append(event)
    times = [Decimal(event["ts"]) for event in events]
    period_us = int(max(times) - min(times)) + PAUSE_US
    text = "".join(as_template(event, period_us) for event in events)
    values = [(int(first), int(step)) for first, step in _VARYING.findall(text)]
    template, rounds = _VARYING.sub("%d", text), 0
    with path.open("w") as file:
        file.write(
            json.dumps(whole, default=float)[:-1] + ', "traceEvents": [' if is_object else "["
        )
        while file.tell() < size_bytes:
            file.write(template % tuple(first + step * rounds for first, step in values))
            rounds += 1
        for event in once:
            if event.get("cat") == "Trace":
                event["dur"] = period_us * rounds
        file.write(json.dumps(once, default=float)[1:] + "}" * is_object)
