-- Python's calls.
-- Into: core.python_calls.
-- Needs: core.python_functions.
{% import 'macros/frames.sql' as frames %}
{{ frames.calls(ref('sources.kineto.frames')) }}
