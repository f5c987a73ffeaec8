{# What the sampled families share. #}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}

{# A sample from just before collection began still starts the first interval. #}
{% set LEAD_NS = 60 * 10 ** 9 %}

{# Three years. A sample that is later is garbage. #}
{% set MOST_NS = 10 ** 17 %}

{% set GB_PER_MIB = '%d / 1e9' % (2 ** 20) %}

{# Orders all bytes of a capture, stream by stream. #}
{% macro position(file_id, stream_offset) -%}
({{ file_id }}::BIGINT * {{ 2 ** 40 }} + {{ stream_offset }})
{%- endmacro %}

{% set CLOCKS = {
  'elapsed_us': 'clock.anchor_ns + record.elapsed_us::HUGEINT * 1000',
  'monotonic_ns': 'clock.anchor_ns - clock.anchor_monotonic_ns + record.monotonic_ns::HUGEINT',
  'epoch_ns': 'record.epoch_ns',
  'tick': ticks.to_ns('record.tick::HUGEINT', 'clock'),
} %}

{# The rows of `relation` with their `at_ns`, which their column `clock` gives, and with the facts
   of `sample_clocks`. Records with the same `run` have lost none between them. #}
{% macro timed(relation, clock) -%}
SELECT
      record.*,
      clock.* EXCLUDE (capture_id, device_id),
      TRY_CAST({{ CLOCKS[clock] }} AS BIGINT) AS at_ns,
      loss.position AS run
    FROM {{ relation }} AS record
    JOIN {{ ref('sources.msprof.samples.sample_clocks') }} AS clock USING (capture_id, device_id)
    ASOF LEFT JOIN {{ ref('sources.msprof.samples.losses') }} AS loss
      ON record.capture_id = loss.capture_id
      AND {{ position('record.file_id', 'record.stream_offset') }} >= loss.position
    WHERE at_ns BETWEEN first_ns - {{ LEAD_NS }} AND last_ns
{%- endmacro %}

{# A time of 32 bits begins again every 72 minutes. #}
{% macro unwrapped(relation, stream="device_id") -%}
(
      SELECT * EXCLUDE (has_wrapped) REPLACE (
        elapsed_us + {{ 2 ** 32 }} * count(nullif(has_wrapped, false)) OVER (
          PARTITION BY capture_id, device_id, {{ stream }} ORDER BY stream_offset
        ) AS elapsed_us
      )
      FROM (
        SELECT
          *,
          lag(elapsed_us::BIGINT, 1, 0) OVER (
            PARTITION BY capture_id, device_id, {{ stream }} ORDER BY stream_offset
          ) - elapsed_us > {{ 2 ** 31 }} AS has_wrapped
        FROM {{ relation }}
      )
    )
{%- endmacro %}

{# The lines of one kind in these streams. `values` names its cells, and `texts` those of them that
   are no numbers. #}
{% macro lines(streams, kind, values=[], texts=[]) -%}
SELECT
      * EXCLUDE (cells),
      {% for name in values %}
      {% set cell = 'cells[%d]' % loop.index %}
      {{ cell if name in texts else 'TRY_CAST(%s AS DOUBLE)' % cell }} AS {{ name }},
      {% endfor %}
    FROM {{ ref('sources.msprof.samples.lines') }}
    WHERE stream IN {{ streams }} AND kind = '{{ kind }}'
{%- endmacro %}

{# What `value` has grown by since the previous sample with the same `key`; NULL if it went down. #}
{% macro growth(value, key="run") -%}
nullif(greatest(coalesce({{ value }} - lag({{ value }}) OVER (
        PARTITION BY capture_id, device_id, run, {{ key }} ORDER BY at_ns
      ), -1), -1), -1)
{%- endmacro %}

{% macro interval(key="run") -%}
nullif({{ growth('at_ns', key) }}, 0) AS interval_ns
{%- endmacro %}

{# Rows of core.samples, from `rows` with `at_ns`, `first_ns` and, for rates, `interval_ns`.
   `values` has an expression for each series, whose name is written after `prefix`. #}
{% macro samples(rows, values, component='NULL', prefix="''", are_rates=true) -%}
FROM (
  SELECT
    capture_id, device_id::INTEGER AS device_id, at_ns,
    {{ 'interval_ns' if are_rates else 'NULL::BIGINT' }} AS interval_ns,
    ({{ component }})::VARCHAR AS component,
    {{ prefix }} || unnest({{ values | list }}) AS series,
    unnest([
      {% for value in values.values() %}
      ({{ value }})::DOUBLE,
      {% endfor %}
    ]) AS value
  FROM {{ rows }}
  WHERE at_ns >= first_ns
)
WHERE isfinite(value)
{%- endmacro %}
