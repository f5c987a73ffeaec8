{# What the host was doing in each of `gaps`, some rows of derived.timeline.idle_gaps. It continues a WITH,
   and ends in `host_activity`.

   Whatever fills more than half of a gap holds its middle. So time is cut into slots, and a gap is
   compared only with what touches the slot of its middle. #}
{% import 'macros/answers.sql' as answers %}
{% import 'macros/clock.sql' as clock %}

{% macro during(gaps) -%}
on_host_clock AS MATERIALIZED (
    SELECT
      capture_id, device_id, next_index AS task_index, duration_ns,
      gap.start_ns AS device_start_ns,
      gap.start_ns - {{ answers.skew_ns('lags', 'gap.start_ns') }} AS start_ns,
      gap.end_ns - {{ answers.skew_ns('lags', 'gap.end_ns') }} AS end_ns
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
    FROM {{ ref('sources.msprof.matching.tasks') }} AS task
    JOIN on_host_clock AS gap USING (capture_id, task_index)
    JOIN slots USING (capture_id)
  ),

  -- Testing in ticks spares most calls the conversion of their times.
  long_calls AS (
    SELECT
      capture_id, stream_offset // 40 AS call_index, level, type, item_id, thread_id,
      {{ clock.to_ns('begin_tick', 'host') }} AS start_ns,
      {{ clock.to_ns('end_tick', 'host') }} AS end_ns
    FROM {{ ref('raw.api_event') }} AS api_call
    JOIN (
      SELECT
        *,
        floor(shortest_ns * (tick_hz / 1e9))::BIGINT AS shortest_tick,
        anchor_tick + ((first_ns - anchor_ns) * (tick_hz / 1e9))::BIGINT - 1 AS from_tick,
        anchor_tick + ((last_ns - anchor_ns) * (tick_hz / 1e9))::BIGINT + 1 AS until_tick
      FROM {{ ref('sources.msprof.metadata.hosts') }} AS host
      JOIN slots USING (capture_id)
    ) AS host USING (capture_id)
    WHERE end_tick >= from_tick
      AND begin_tick <= until_tick
      AND end_tick - begin_tick >= shortest_tick
      AND {{ clock.is_plausible('begin_tick', 'host') }}
      AND {{ clock.is_plausible('end_tick', 'host') }}
  ),

  spans AS (
    FROM long_calls
    UNION ALL BY NAME
    FROM {{ ref('derived.timeline.host_ranges') }}
  ),

  slotted_spans AS (
    SELECT
      spans.*,
      unnest(generate_series(
        greatest(start_ns, first_ns) // slot_ns, least(end_ns, last_ns) // slot_ns
      )) AS slot
    FROM spans
    JOIN slots USING (capture_id)
    WHERE end_ns - start_ns > shortest_ns
  ),

  -- Another thread's call can have held the launch up only if it returned before it.
  fillers AS (
    SELECT
      capture_id,
      device_id,
      device_start_ns AS start_ns,
      max({
        'is_own': thread_id IS NOT DISTINCT FROM launching_thread_id,
        'duration_ns': end_ns - span.start_ns,
        'call_index': call_index, 'level': level, 'type': type, 'item_id': item_id
      }) FILTER (
        call_index IS NOT NULL AND (thread_id = launching_thread_id OR end_ns <= gap_end_ns)
      ) AS outermost,
      min({'duration_ns': end_ns - span.start_ns, 'name': name}) FILTER (call_index IS NULL)
        AS innermost
    FROM slotted_spans AS span
    JOIN middles USING (capture_id, slot)
    WHERE least(end_ns, gap_end_ns) - greatest(span.start_ns, gap_start_ns)
      > (gap_end_ns - gap_start_ns) // 2
    GROUP BY capture_id, device_id, device_start_ns
  ),

  host_activity AS (
    SELECT
      filler.capture_id, filler.device_id, filler.start_ns,
      filler.outermost.call_index AS call_index,
      names.name AS host_call,
      filler.innermost.name AS host_range
    FROM fillers AS filler
    LEFT JOIN {{ ref('sources.msprof.host.call_names') }} AS names
      ON filler.capture_id = names.capture_id
      AND filler.outermost.level = names.level
      AND filler.outermost.type = names.type
      AND filler.outermost.item_id = names.item_id
  )
{%- endmacro %}
