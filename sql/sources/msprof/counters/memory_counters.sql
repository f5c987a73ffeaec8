-- What the L2 cache and the TLB counted, and page faults. The records have no time stamp, so one
-- belongs to a kernel only where the two can be counted off against each other.
-- Grain: one row per record.
-- Key: capture_id, is_soc_pmu, stream_offset.
-- Storage: stored.
-- Needs: raw.l2_cache or raw.soc_pmu or raw.wide_soc_pmu.
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% set task = 'capture_id, device_id, stream_id, task_id' %}
{% set SLOT_COUNT = 8 %}
WITH
  slots AS (
    SELECT capture_id, device_id, family, part,
      {{ counters.slots('events') }}
    FROM {{ ref('sources.msprof.metadata.devices') }}
    UNPIVOT (events FOR part IN (l2_cache_events AS l2, tlb_events AS tlb))
  ),

  terms AS (
    SELECT
      family, part, quantity, event::INTEGER AS event,
      count(*) OVER (PARTITION BY family, part, quantity) AS term_count
    FROM {{ ref('data.memory_events') }}
  ),

  -- Users can choose the events, and some of a sum's terms are not the sum.
  meanings AS (
    SELECT capture_id, device_id, part, quantity, min(slot) AS slot
    FROM (FROM slots WHERE slot < {{ SLOT_COUNT }}) AS slots
    JOIN terms USING (family, part, event)
    GROUP BY capture_id, device_id, part, quantity, event, term_count
    QUALIFY count(*) OVER (PARTITION BY capture_id, device_id, part, quantity) = term_count
  ),

  logged AS (
    SELECT {{ task }}, false AS is_soc_pmu, stream_offset, 'l2' AS part, COLUMNS('^counter_')
    FROM {{ ref('raw.l2_cache') }}
    {% for table in ('soc_pmu', 'wide_soc_pmu') %}
    UNION ALL
    SELECT
      {{ task }}, true, stream_offset,
      CASE part_code WHEN 1 THEN 'l2' WHEN 2 THEN 'tlb' WHEN 4 THEN 'pages' END,
      COLUMNS('^counter_')
    FROM {{ ref('raw.' ~ table) }}
    {% endfor %}
  ),

  records AS (
    SELECT
      {{ task }},
      is_soc_pmu,
      stream_offset,
      part,
      {% for quantity in ('requests', 'hits', 'misses', 'victims') %}
      sum({{ counters.in_slot('logged', 'slot', SLOT_COUNT) }})
        FILTER (quantity = '{{ quantity }}') AS {{ quantity }},
      {% endfor %}
      min(counter_0) FILTER (part = 'pages') AS faults,
      row_number() OVER (PARTITION BY {{ task }}, part ORDER BY is_soc_pmu, stream_offset) AS turn,
      count(*) OVER (PARTITION BY {{ task }}, part) AS turn_count
    FROM logged
    LEFT JOIN meanings USING (capture_id, device_id, part)
    GROUP BY {{ task }}, is_soc_pmu, stream_offset, part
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
  -- Whether it is a record of `socpmu.data`, and not of `l2_cache.data`.
  records.is_soc_pmu,
  records.stream_offset,
  device_id::INTEGER AS device_id,
  stream_id::INTEGER AS stream_id,
  task_id::BIGINT AS task_id,
  kernels.task_index,
  coalesce(kernels.op_name, only_names.op_name) AS op_name,
  -- `l2`, `tlb` or `pages`; NULL for any other part of the chip.
  records.part,
  -- Requests to the cache or the TLB.
  records.requests::DOUBLE AS request_count,
  -- Requests that it served, for each request.
  records.hits / nullif(records.requests, 0) AS hit_rate,
  -- Whether the chip has a hit rate.
  records.hits IS NOT NULL AS counts_hits,
  -- Misses of the TLB for each request.
  records.misses / nullif(records.requests, 0) AS miss_rate,
  -- Lines evicted from the cache for each request.
  records.victims / nullif(records.requests, 0) AS victim_rate,
  -- Page faults.
  records.faults AS fault_count
FROM records
LEFT JOIN kernels USING ({{ task }}, turn, turn_count)
LEFT JOIN only_names USING ({{ task }})
