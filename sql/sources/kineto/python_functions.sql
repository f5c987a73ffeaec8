-- The functions and the modules.
-- Into: core.python_functions.
{% import 'macros/frames.sql' as frames %}
{{ frames.functions(ref('sources.kineto.frame_names')) }}
