{# A device's idle time, and the host's part in it. #}
{% from 'macros/thresholds.sql' import threshold %}

{# What a launch to an idle device takes at this time, by a row of `clock_lags`. #}
{% macro lag_ns(lags, at_ns) -%}
({{ lags }}.first_lag_ns + ({{ lags }}.drift_ratio * ({{ at_ns }} - {{ lags }}.origin_ns))::BIGINT)
{%- endmacro %}

{# The part of that which no dispatch explains: the least by which the device's clock is ahead. #}
{% macro skew_ns(lags, at_ns) -%}
(greatest({{ lag_ns(lags, at_ns) }} - {{ threshold('idle_gaps', 'short_ns') }}, 0)
    + least({{ lag_ns(lags, at_ns) }}, 0))
{%- endmacro %}

{# What the host was doing in each of `gaps`, some rows of derived.timeline.idle_gaps.

   Whatever fills more than half of a gap holds its middle. So time is cut into slots, and a gap is
   compared only with what touches the slot of its middle. #}
{% macro host_activity(gaps) -%}
WITH
  on_host_clock AS MATERIALIZED (
    SELECT
      capture_id, device_id, next_index AS task_index, duration_ns,
      gap.start_ns AS device_start_ns,
      gap.start_ns - {{ skew_ns('lags', 'gap.start_ns') }} AS start_ns,
      gap.end_ns - {{ skew_ns('lags', 'gap.end_ns') }} AS end_ns
    FROM {{ gaps }} AS gap
    LEFT JOIN {{ ref('derived.timeline.clock_lags') }} AS lags USING (capture_id, device_id)
  ),

  slots AS (
    SELECT
      capture_id,
      min(start_ns) AS first_ns,
      max(end_ns) AS last_ns,
      min(duration_ns) // 2 AS shortest_ns,
      greatest((last_ns - first_ns) // 100000, 250000) AS slot_ns
    FROM on_host_clock
    GROUP BY capture_id
  ),

  middles AS (
    SELECT
      capture_id, gap.device_id, gap.start_ns AS gap_start_ns, gap.end_ns AS gap_end_ns,
      device_start_ns, task.thread_id AS launching_thread_id,
      (gap.start_ns + gap.duration_ns // 2) // slot_ns AS slot
    FROM {{ ref('core.tasks') }} AS task
    JOIN on_host_clock AS gap USING (capture_id, task_index)
    JOIN slots USING (capture_id)
  ),

  spans AS (
    SELECT capture_id, call_index, call_kind_id, thread_id, start_ns, duration_ns
    FROM {{ ref('core.calls') }}
    UNION ALL BY NAME
    FROM {{ ref('derived.timeline.host_ranges') }}
  ),

  slotted_spans AS (
    SELECT
      spans.*,
      start_ns + duration_ns AS end_ns,
      unnest(generate_series(
        greatest(start_ns, first_ns) // slot_ns, least(start_ns + duration_ns, last_ns) // slot_ns
      )) AS slot
    FROM spans
    JOIN slots USING (capture_id)
    WHERE duration_ns > shortest_ns
  ),

  -- Another thread's call can have held the launch up only if it returned before it.
  fillers AS (
    SELECT
      capture_id,
      device_id,
      device_start_ns AS start_ns,
      max({
        'is_own': thread_id IS NOT DISTINCT FROM launching_thread_id,
        'duration_ns': duration_ns, 'call_index': call_index, 'call_kind_id': call_kind_id
      }) FILTER (
        call_index IS NOT NULL AND (thread_id = launching_thread_id OR end_ns <= gap_end_ns)
      ) AS outermost,
      min({'duration_ns': duration_ns, 'name': name}) FILTER (call_index IS NULL) AS innermost
    FROM slotted_spans AS span
    JOIN middles USING (capture_id, slot)
    WHERE least(end_ns, gap_end_ns) - greatest(span.start_ns, gap_start_ns)
      > (gap_end_ns - gap_start_ns) // 2
    GROUP BY capture_id, device_id, device_start_ns
  )

SELECT
  filler.capture_id, filler.device_id, filler.start_ns,
  filler.outermost.call_index AS call_index,
  kind.name AS host_call,
  filler.innermost.name AS host_range
FROM fillers AS filler
LEFT JOIN {{ ref('core.call_kinds') }} AS kind
  ON filler.capture_id = kind.capture_id AND filler.outermost.call_kind_id = kind.call_kind_id
{%- endmacro %}
