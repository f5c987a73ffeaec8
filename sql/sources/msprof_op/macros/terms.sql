{# Each block with its launch's settings, and the events and terms that `expressions` name.

   `for_vendor` serves the vendor's definitions. They cut a mix kernel's duration to whole
   microseconds, and on A5 take an event that application replay left out to be 0. Elsewhere they
   give 0 for most quotients by 0, which is what dividing by `zero_divisor` does. #}
{% macro block_terms(expressions, families=[], for_vendor=false) -%}
{% set inputs = formulas.inputs(expressions, families) %}
WITH
      places AS (
        SELECT
          {% for event in inputs.events %}
          {% if for_vendor %}
          coalesce(list_position(trusted_events, {{ event }}), vendor_absent_place)
            AS at{{ event }},
          {% else %}
          list_position(trusted_events, {{ event }}) AS at{{ event }},
          {% endif %}
          {% endfor %}
          capture_id, plan, core
        FROM {{ ref('sources.msprof_op.records.plan_slots') }}
      ),

      events AS (
        SELECT
          block.* EXCLUDE (counters, cycles),
          launch.* EXCLUDE (capture_id, launch_number),
          block.cycles::DOUBLE AS cycles,
          {% for event in inputs.events %}
          block.counters[places.at{{ event }}]::DOUBLE AS e{{ event }},
          {% endfor %}
          {% if for_vendor %}
          CASE WHEN launch.family <> 'A5' THEN 'inf'::DOUBLE END AS zero_divisor,
          floor(launch.duration_us) AS shared_span_us,
          {% else %}
          launch.duration_us AS shared_span_us,
          {% endif %}
          CASE
            WHEN launch.has_shared_span AND launch.family <> 'A5'
              THEN shared_span_us * launch.core_mhz
            ELSE block.cycles
          END AS span_cycles,
          CASE
            WHEN launch.has_shared_span THEN launch.duration_us * 1000
            ELSE block.cycles * launch.ns_per_cycle
          END AS span_ns,
          1e9 / 2 ** 30 AS gib_per_gb
        FROM {{ ref('sources.msprof_op.records.blocks') }} AS block
        JOIN {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch
          USING (capture_id, launch_number)
        LEFT JOIN places USING (capture_id, plan, core)
      )

    SELECT
      *{% for term, by_family in inputs.terms.items() %},
      CASE family
        {% for family, sql in by_family.items() %}
        WHEN '{{ family }}' THEN {{ sql }}
        {% endfor %}
      END AS {{ term }}
      {%- endfor +%}
    FROM events
{%- endmacro %}
