-- The sweep, cut to the chosen time.
{% import 'commands/macros/choice.sql' as chosen %}
{{ chosen.clipped('derived.timeline.activity') }}
WHERE duration_ns IS NOT NULL
