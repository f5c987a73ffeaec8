-- The idle time, cut to the chosen time. Each part keeps the cause of its whole gap.
{% import 'commands/macros/choice.sql' as chosen %}
{{ chosen.clipped('derived.timeline.idle_stretches') }}
