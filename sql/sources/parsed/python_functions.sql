-- What Python called.
-- Into: core.python_functions.
-- Needs: sources.parsed.merging.frames.
{% import 'macros/frames.sql' as frames %}
{{ frames.functions(ref('sources.parsed.merging.frames')) }}
