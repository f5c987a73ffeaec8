-- L2 cache counters. They have no time stamp, so a record belongs to a kernel only where the two
-- can be counted off against each other.
-- Grain: one row per record.
-- Key: capture_id, stream_offset.
-- Storage: stored.
-- Needs: raw.l2_cache.
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% set task = 'capture_id, device_id, stream_id, task_id' %}
WITH
  slots AS (
    SELECT capture_id, device_id, family,
      {{ counters.slots('l2_cache_events') }}
    FROM {{ ref('sources.msprof.metadata.devices') }}
  ),

  meanings AS (
    SELECT capture_id, device_id, slots.slot, known.quantity
    FROM slots
    JOIN {{ ref('data.l2_cache_events') }} AS known
      ON slots.family = known.family AND slots.event = known.event::INTEGER
  ),

  records AS (
    SELECT
      {{ task }},
      record.stream_offset,
      {% for quantity in ('requests', 'hits', 'victims') %}
      sum({{ counters.in_slot('record', 'slot', 8) }})
        FILTER (quantity = '{{ quantity }}') AS {{ quantity }},
      {% endfor %}
      row_number() OVER (PARTITION BY {{ task }} ORDER BY record.stream_offset) AS turn,
      count(*) OVER (PARTITION BY {{ task }}) AS turn_count
    FROM {{ ref('raw.l2_cache') }} AS record
    LEFT JOIN meanings USING (capture_id, device_id)
    GROUP BY {{ task }}, record.stream_offset
  ),

  kernels AS (
    SELECT
      {{ task }},
      task_index,
      op_name,
      row_number() OVER (PARTITION BY {{ task }} ORDER BY start_ns) AS turn,
      count(*) OVER (PARTITION BY {{ task }}) AS turn_count
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN records USING ({{ task }})
    JOIN (FROM {{ ref('sources.msprof.matching.task_kinds') }} WHERE is_op) AS kind
      USING (capture_id, task_kind_id)
  ),

  only_names AS (
    SELECT {{ task }}, min(op_name) AS op_name
    FROM kernels
    GROUP BY ALL
    HAVING min(op_name) = max(op_name)
  )

SELECT
  capture_id,
  records.stream_offset,
  device_id::INTEGER AS device_id,
  stream_id::INTEGER AS stream_id,
  task_id::BIGINT AS task_id,
  kernels.task_index,
  coalesce(kernels.op_name, only_names.op_name) AS op_name,
  -- Requests to the cache.
  records.requests::DOUBLE AS request_count,
  -- Requests that the cache served, for each request.
  records.hits / nullif(records.requests, 0) AS hit_rate,
  -- Whether the chip has a hit rate.
  records.hits IS NOT NULL AS counts_hits,
  -- Lines evicted for each request.
  records.victims / nullif(records.requests, 0) AS victim_rate
FROM records
LEFT JOIN kernels USING ({{ task }}, turn, turn_count)
LEFT JOIN only_names USING ({{ task }})
