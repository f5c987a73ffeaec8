-- Counters by task and kind of core. A task's own record covers its main side. The other side of
-- a mix kernel reports block by block, or on a 950 in one record.
-- Grain: one row per kernel and side.
-- Key: capture_id, task_index, side.
-- Storage: stored.
-- Needs: raw.ffts_profile or raw.wide_ffts_profile or raw.aicore.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% import 'sources/msprof/macros/losses.sql' as losses %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set task = ids.STREAM + ['task_id', 'context_id'] %}
{# How late the log can date a change of frequency. Real ones were some hundred µs late. #}
{% set LAG_NS = 10 ** 6 %}
WITH
  kernels AS (
    SELECT
      task.{{ task | join(', task.') }}, task.task_index, task.start_tick, task.end_tick,
      task.start_ns, task.end_ns,
      kind.block_count, kind.mix_block_count
    FROM {{ ref('sources.msprof.matching.matches') }} AS task
    JOIN (FROM {{ ref('sources.msprof.matching.task_kinds') }} WHERE is_op) AS kind
      ON {{ rows.same_facts('task', 'kind', facts.EXECUTION) }}
  ),

  -- Time, not the batch, tells apart the tasks that share ids.
  in_kernels AS MATERIALIZED (
    SELECT
      record.capture_id, record.device_id, kernel.task_index, record.side, record.is_main,
      record.has_overflowed, record.end_tick, record.measured_ns, record.cycles,
      record.stream_offset,
      record.* LIKE 'counter_%',
      kernel.start_tick, kernel.start_ns, kernel.end_ns,
      CASE WHEN is_main THEN kernel.block_count ELSE kernel.mix_block_count END AS block_count
    FROM {{ ref('sources.msprof.counters.counter_records') }} AS record
    ASOF JOIN kernels AS kernel
      ON {{ rows.same('record', 'kernel', task) }}
      AND record.end_tick >= kernel.start_tick
    -- A chip with one kind of core is paired in order, as the vendor does, so a record may be late.
    WHERE record.end_tick <= kernel.end_tick OR NOT record.has_two_sides
  ),

  -- Surplus records are rare, and finding them first spares a sort of all the counters.
  -- `rows.repeats` would still sort the blocks of every mix kernel.
  crowded AS (
    SELECT
      capture_id, task_index, is_main,
      CASE WHEN is_main THEN 1 ELSE nullif(block_count, 0) END AS record_limit
    FROM in_kernels
    GROUP BY capture_id, task_index, is_main, record_limit
    HAVING count(*) > record_limit
  ),

  surplus AS (
    SELECT capture_id, task_index, stream_offset
    FROM in_kernels
    JOIN crowded USING (capture_id, task_index, is_main)
    QUALIFY row_number() OVER (PARTITION BY capture_id, task_index, is_main ORDER BY stream_offset)
      > record_limit
  ),

  placed AS NOT MATERIALIZED (
    FROM in_kernels ANTI JOIN surplus USING (capture_id, task_index, stream_offset)
  ),

  summed AS (
    FROM placed WHERE is_main
    UNION ALL BY NAME
    SELECT
      capture_id, task_index, side, is_main, block_count,
      bool_or(has_overflowed) AS has_overflowed,
      max(measured_ns) AS measured_ns,
      {% for n in counters.SLOTS %}
      TRY_CAST(sum(counter_{{ n }}) AS UBIGINT) AS counter_{{ n }},
      {% endfor %}
      TRY_CAST(sum(cycles) AS UBIGINT) AS cycles
    FROM placed
    WHERE NOT is_main
    GROUP BY ALL
    -- With records lost, a sum counts only if it has every block.
    HAVING count(*) = block_count
      OR count(measured_ns) > 0
      OR NOT {{ losses.has_any('placed', ['ffts_profile']) }}
  ),

  frequency_spans AS MATERIALIZED (
    FROM {{ ref('sources.msprof.device.frequency_spans') }}
  ),

  frequencies AS MATERIALIZED (
    SELECT
      main.capture_id,
      main.device_id,
      main.task_index,
      main.start_tick,
      main.end_tick,
      main.end_ns - main.start_ns AS duration_ns,
      CASE WHEN NOT EXISTS (
        FROM {{ ref('sources.msprof.counters.unclocked_spells') }} AS spell
        WHERE {{ rows.same('spell', 'main', ['capture_id', 'device_id']) }}
          AND main.end_tick BETWEEN spell.after_tick AND coalesce(spell.until_tick, {{ 2 ** 62 }})
      ) THEN span.mhz END AS last_mhz,
      span.mhz_ticks + span.mhz * (main.end_tick - span.tick) AS mhz_ticks,
      greatest(
        CASE WHEN span.start_ns > main.start_ns - {{ LAG_NS }} THEN span.previous_mhz END,
        CASE WHEN span.end_ns < main.end_ns + {{ LAG_NS }} THEN span.next_mhz END
      ) AS nearby_mhz
    FROM (FROM placed WHERE is_main) AS main
    ASOF LEFT JOIN frequency_spans AS span
      ON {{ rows.same('main', 'span', ['capture_id', 'device_id']) }}
      AND main.end_tick >= span.tick
  ),

  near_changes AS (
    SELECT
      kernel.*,
      greatest(nearby_mhz, last_mhz, span.mhz) AS highest_mhz,
      (kernel.mhz_ticks - span.mhz_ticks - span.mhz * (start_tick - span.tick))
        / nullif(end_tick - start_tick, 0) AS logged_mhz
    FROM (FROM frequencies WHERE nearby_mhz + last_mhz IS NOT NULL) AS kernel
    ASOF LEFT JOIN frequency_spans AS span
      ON {{ rows.same('kernel', 'span', ['capture_id', 'device_id']) }}
      AND kernel.start_tick >= span.tick
  ),

  -- The cycles that fit into a kernel's duration show how fast the cores were at the least.
  corrected AS (
    SELECT
      capture_id,
      task_index,
      any_value(logged_mhz) AS logged_mhz,
      least(any_value(highest_mhz), coalesce(max(
        cycles * 1000::DOUBLE / nullif(block_count, 0) / nullif(duration_ns, 0) * ceil(
          block_count / CASE side WHEN 'vector' THEN vector_core_count ELSE cube_core_count END
        )
      ), 0)) AS least_mhz
    FROM (SELECT capture_id, task_index, side, cycles, block_count FROM summed) AS counted
    JOIN near_changes USING (capture_id, task_index)
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    GROUP BY ALL
  )

SELECT
  capture_id,
  task_index,
  -- The kind of core: `cube` or `vector`, or `core` on a chip with one kind.
  side,
  -- Whether the kernel was launched on this kind of core.
  is_main,
  -- Blocks launched on this kind of core.
  nullif(block_count, 0) AS block_count,
  -- The cores' mean frequency while the kernel ran.
  greatest(coalesce(logged_mhz, last_mhz), least_mhz) AS mhz,
  -- That at its end, which the vendor's reports use, unless the cycles rule it out.
  greatest(last_mhz, least_mhz) AS last_mhz,
  -- Whether the hardware flagged a counter as having overflowed.
  has_overflowed,
  measured_ns,
  cycles,
  summed.* LIKE 'counter_%'
FROM summed
JOIN (SELECT capture_id, task_index, last_mhz FROM frequencies) USING (capture_id, task_index)
LEFT JOIN corrected USING (capture_id, task_index)
