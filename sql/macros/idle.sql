{# A device's idle time, and the host's part in it. #}
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/patterns.sql' as patterns %}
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

   One span that fills more than half of a gap holds its middle. So time is cut into slots, and a
   gap is compared only with what touches the slot of its middle. In a gap as long as a stall, the
   spans of one name add up, and each is looked for in the slot of its start. #}
{% macro host_activity(gaps) -%}
WITH
  on_host_clock AS MATERIALIZED (
    SELECT
      capture_id, device_id, gap.duration_ns AS gap_ns, gap.start_ns AS device_start_ns,
      gap.start_ns - {{ skew_ns('lags', 'gap.start_ns') }} AS gap_start_ns,
      gap.end_ns - {{ skew_ns('lags', 'gap.end_ns') }} AS gap_end_ns,
      task.thread_id AS launching_thread_id
    FROM {{ ref('core.tasks') }} AS task
    RIGHT JOIN (SELECT *, next_index AS task_index FROM {{ gaps }}) AS gap
      USING (capture_id, device_id, task_index)
    LEFT JOIN {{ ref('derived.timeline.clock_lags') }} AS lags USING (capture_id, device_id)
  ),

  slots AS MATERIALIZED (
    SELECT
      capture_id,
      min(gap_start_ns) AS first_ns,
      max(gap_end_ns) AS last_ns,
      min(gap_ns) // 2 AS shortest_ns,
      greatest((last_ns - first_ns) // 100000, 250000) AS slot_ns
    FROM on_host_clock
    GROUP BY capture_id
  ),

  middles AS (
    SELECT gap.*, (gap_start_ns + gap_ns // 2) // slot_ns AS slot
    FROM on_host_clock AS gap
    JOIN slots USING (capture_id)
  ),

  stall_slots AS (
    SELECT gap.*, unnest(generate_series(gap_start_ns // slot_ns, gap_end_ns // slot_ns)) AS slot
    FROM on_host_clock AS gap
    JOIN slots USING (capture_id)
    WHERE gap_ns >= {{ threshold('host_stall', 'stall_ns') }}
  ),

  spans AS NOT MATERIALIZED (
    SELECT *, start_ns + duration_ns AS end_ns
    FROM (
      SELECT capture_id, call_index, call_kind_id, thread_id, start_ns, duration_ns
      FROM {{ ref('core.calls') }}
      UNION ALL BY NAME
      FROM {{ ref('derived.timeline.host_ranges') }}
    ) AS span
    JOIN slots USING (capture_id)
  ),

  long_spans AS (
    SELECT
      *,
      unnest(generate_series(
        greatest(start_ns, first_ns) // slot_ns, least(end_ns, last_ns) // slot_ns
      )) AS slot
    FROM spans
    WHERE duration_ns > shortest_ns
  ),

  -- A span within another of its name adds nothing.
  short_spans AS (
    SELECT
      capture_id, device_id, device_start_ns, gap_ns, call_kind_id, name, end_ns, gap_end_ns,
      (thread_id IS NOT DISTINCT FROM launching_thread_id) AS is_own,
      least(end_ns, gap_end_ns) - greatest(start_ns, {{ intervals.reach(
        'capture_id, device_id, device_start_ns, call_kind_id, name', 'start_ns', 'end_ns',
        'thread_id'
      ) }}) AS added_ns
    FROM (SELECT *, start_ns // slot_ns AS slot FROM spans) AS span
    JOIN stall_slots USING (capture_id, slot)
    WHERE start_ns >= gap_start_ns AND start_ns < gap_end_ns
  ),

  fillers AS (
    SELECT
      capture_id, device_id, device_start_ns, call_index, call_kind_id, name, duration_ns,
      (thread_id IS NOT DISTINCT FROM launching_thread_id) AS is_own,
      end_ns <= gap_end_ns AS has_returned
    FROM long_spans
    JOIN middles USING (capture_id, slot)
    WHERE least(end_ns, gap_end_ns) - greatest(start_ns, gap_start_ns)
      > (gap_end_ns - gap_start_ns) // 2
    UNION ALL
    SELECT
      capture_id, device_id, device_start_ns, NULL, call_kind_id, name, sum(added_ns)::BIGINT,
      bool_or(is_own), bool_and(end_ns <= gap_end_ns)
    FROM short_spans
    WHERE added_ns > 0
    GROUP BY capture_id, device_id, device_start_ns, gap_ns, call_kind_id, name
    HAVING count(*) > 1 AND sum(added_ns) > gap_ns // 2
  ),

  -- Another thread's call can have held the launch up only if it returned before it. One that waits
  -- for the device still shows what the program was doing.
  named AS (
    SELECT filler.* REPLACE (coalesce(kind.name, filler.name) AS name)
    FROM fillers AS filler
    LEFT JOIN {{ ref('core.call_kinds') }} AS kind USING (capture_id, call_kind_id)
    WHERE call_kind_id IS NULL OR is_own OR has_returned OR role = 'synchronize'
  ),

  chosen AS (
    SELECT
      capture_id,
      device_id,
      device_start_ns AS start_ns,
      max({
        'is_own': is_own, 'has_returned': is_own OR has_returned, 'duration_ns': duration_ns,
        'call_index': call_index, 'name': name
      }) FILTER (call_kind_id IS NOT NULL) AS outermost,
      min({'duration_ns': duration_ns, 'name': name}) FILTER (call_kind_id IS NULL) AS innermost,
      list({{ patterns.first_match(table('host_activities'), 'activity', 'name') }}) AS activities
    FROM named
    GROUP BY capture_id, device_id, device_start_ns
  )

SELECT
  capture_id, device_id, start_ns,
  outermost.call_index AS call_index,
  outermost.name AS host_call,
  innermost.name AS host_range,
  -- The first row of data/host_activities.csv that any of them is.
  [
    activity FOR activity IN {{ table('host_activities') | map(attribute='activity') | list }}
    IF activity IN activities
  ][1] AS activity
FROM chosen
{%- endmacro %}
