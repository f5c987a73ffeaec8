-- The chosen collectives.
{% import 'commands/macros/choice.sql' as chosen %}
{{ chosen.launched('core.collectives', 'collective_index', choice) }}
