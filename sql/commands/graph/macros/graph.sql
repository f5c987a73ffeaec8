{# What the queries of the graph share. #}

{# A node's id is made of its kind and the number of its task, call, meeting or step. #}
{% set KINDS = ['request', 'submission', 'arrival', 'end', 'call', 'return', 'meeting', 'step'] %}

{% macro node(kind, number) -%}
({{ number }} * {{ KINDS | length }} + {{ KINDS.index(kind) }})
{%- endmacro %}

{# Its place in data/path_causes.csv, from 0. #}
{% macro cause_number(cause) -%}
CASE {{ cause }}
  {%- for row in table('path_causes') %} WHEN '{{ row.cause }}' THEN {{ loop.index0 }}{% endfor %}

      END::TINYINT
{%- endmacro %}

{# The tasks that begin from `from_ns` to `until_ns` of each of `spans`, on its device. Time is cut
   into slots, so that they are joined by equality. #}
{% macro tasks_within(spans) -%}
{% set SLOT_NS = '(SELECT sum(until_ns - from_ns) // 10000 + 1 FROM ' ~ spans ~ ')::BIGINT' %}
FROM (SELECT *, start_ns // {{ SLOT_NS }} AS slot FROM {{ ref('core.tasks') }}) AS task
    JOIN (
      SELECT *, unnest(generate_series(from_ns // slot_ns, until_ns // slot_ns)) AS slot
      FROM (SELECT *, {{ SLOT_NS }} AS slot_ns FROM {{ spans }})
    ) AS span USING (capture_id, device_id, slot)
    WHERE start_ns BETWEEN from_ns AND until_ns
{%- endmacro %}

{# For each of `waiters`, the last of `signals` on another stream whose `signal_ns` is not after its
   `waiter_ns`. #}
{% macro last_elsewhere(waiters, waiter_ns, signals, signal_ns) -%}
SELECT
      waiter.task_number,
      CASE WHEN signal.lane_id = waiter.lane_id THEN elsewhere ELSE own END AS signal
    FROM {{ waiters }} AS waiter
    ASOF JOIN (
      SELECT
        *,
        last_value(CASE WHEN previous_lane_id <> lane_id THEN previous END IGNORE NULLS)
          OVER (PARTITION BY leg_id ORDER BY place) AS elsewhere
      FROM (
        SELECT
          leg_id, lane_id, {{ signal_ns }} AS at_ns,
          struct_pack(task_number, submitted_ns, end_ns) AS own,
          row_number() OVER in_order AS place,
          lag(lane_id) OVER in_order AS previous_lane_id,
          lag(own) OVER in_order AS previous,
          lead(at_ns) OVER in_order AS next_ns
        FROM {{ signals }}
        WHERE {{ signal_ns }} IS NOT NULL
        WINDOW in_order AS (PARTITION BY leg_id ORDER BY {{ signal_ns }}, task_number)
      )
      QUALIFY next_ns IS DISTINCT FROM at_ns
    ) AS signal ON waiter.leg_id = signal.leg_id AND waiter.{{ waiter_ns }} >= signal.at_ns
{%- endmacro %}
