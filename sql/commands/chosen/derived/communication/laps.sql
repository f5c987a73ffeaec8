-- The laps whose op reaches into the chosen time.
{% import 'commands/macros/choice.sql' as chosen %}
{{ chosen.reaching('derived.communication.laps') }}
