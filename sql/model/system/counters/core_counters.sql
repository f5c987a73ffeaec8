-- Counters by task and kind of core. A task's own record covers its main side. The other side of
-- a mix kernel reports block by block, or on a 950 in one record.
-- Grain: one row per kernel and side.
-- Key: capture_id, task_index, side.
-- Storage: stored.
{% import 'macros/codes.sql' as codes %}
{% import 'macros/counters.sql' as counters %}
{% import 'macros/gaps.sql' as gaps %}
{% import 'macros/rows.sql' as rows %}
{% import 'macros/facts.sql' as facts %}
{% import 'macros/task_ids.sql' as ids %}
{% set task = ids.STREAM + ['task_id', 'context_id'] %}
WITH
  kernels AS (
    SELECT
      task.{{ task | join(', task.') }}, task.task_index, task.start_tick, task.end_tick,
      description.block_count, description.mix_block_count
    FROM {{ ref('model.matches') }} AS task
    JOIN (FROM {{ ref('model.descriptions') }} WHERE is_op) AS description
      ON {{ rows.same_facts('task', 'description', facts.EXECUTION) }}
  ),

  -- Time, not the batch, tells apart the tasks that share ids.
  placed AS (
    SELECT
      record.capture_id, record.device_id, kernel.task_index, record.side, record.is_main,
      record.has_overflowed, record.end_tick, record.measured_ns, record.cycles,
      record.* LIKE 'counter_%',
      CASE WHEN is_main THEN kernel.block_count ELSE kernel.mix_block_count END AS block_count
    FROM {{ ref('model.counter_records') }} AS record
    ASOF JOIN kernels AS kernel
      ON {{ rows.same('record', 'kernel', task) }}
      AND record.end_tick >= kernel.start_tick
    -- A chip with one kind of core is paired in order, as the vendor does, so a record may be late.
    WHERE record.end_tick <= kernel.end_tick OR NOT record.has_two_sides
    QUALIFY row_number() OVER (
      PARTITION BY record.capture_id, kernel.task_index, is_main ORDER BY record.stream_offset
    ) <= CASE
      WHEN is_main THEN 1
      ELSE coalesce(nullif(kernel.mix_block_count, 0), {{ codes.NONE }})
    END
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
      OR NOT {{ gaps.has_any('placed', ['ffts_profile']) }}
  ),

  -- From the last reading before lost ones to the first after them.
  unclocked_spells AS (
    SELECT
      capture_id,
      device_id,
      coalesce(max(tick) FILTER (reading.stream_offset < gap.stream_offset), 0) AS after_tick,
      min(tick) FILTER (reading.stream_offset >= gap.stream_offset) AS until_tick
    FROM {{ gaps.of(['lpmFreqConv', 'lpmInfoConv']) }} AS gap
    LEFT JOIN (FROM {{ ref('model.logged_readings') }} WHERE series = 'core_frequency') AS reading
      USING (capture_id, device_id, kind)
    GROUP BY capture_id, device_id, kind, gap.stream_offset
  ),

  frequencies AS (
    SELECT
      main.capture_id,
      main.task_index,
      CASE WHEN NOT EXISTS (
        FROM unclocked_spells AS spell
        WHERE {{ rows.same('spell', 'main', ['capture_id', 'device_id']) }}
          AND main.end_tick BETWEEN spell.after_tick AND coalesce(spell.until_tick, {{ 2 ** 62 }})
      ) THEN reading.value END AS mhz
    FROM (FROM placed WHERE is_main) AS main
    ASOF LEFT JOIN (FROM {{ ref('model.readings') }} WHERE series = 'core_frequency') AS reading
      ON main.capture_id = reading.capture_id
      AND main.device_id = reading.device_id
      AND main.end_tick >= reading.tick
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
  -- The cores' frequency when the kernel ended.
  mhz,
  -- Whether the hardware flagged a counter as having overflowed.
  has_overflowed,
  measured_ns,
  cycles,
  summed.* LIKE 'counter_%'
FROM summed
JOIN frequencies USING (capture_id, task_index)
