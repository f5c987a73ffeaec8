-- The gaps, cut to the chosen time.
{% import 'commands/macros/choice.sql' as chosen %}
SELECT * REPLACE (start_ns + duration_ns AS end_ns)
FROM ({{ chosen.clipped('derived.timeline.idle_gaps') }}) AS gap
