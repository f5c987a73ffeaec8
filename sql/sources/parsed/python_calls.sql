-- Python's calls.
-- Into: core.python_calls.
-- Needs: sources.parsed.merging.frames.
{% import 'macros/frames.sql' as frames %}
{{ frames.calls(ref('sources.parsed.merging.frames')) }}
