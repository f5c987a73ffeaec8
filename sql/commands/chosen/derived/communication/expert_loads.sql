-- The loads of experts that reach into the chosen time.
{% import 'commands/macros/choice.sql' as chosen %}
{{ chosen.reaching('derived.communication.expert_loads') }}
