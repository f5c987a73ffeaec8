-- Each core's best timeline. On a 910B the vendor names a core after the block that it reads first,
-- while a log has the name of the physical core.
-- Grain: one row per launch and core that has a timeline.
-- Key: capture_id, timeline_id.
-- Storage: stored.
-- Needs: sources.simulator.sums.
{% import 'macros/code.sql' as code %}
{% import 'macros/launches.sql' as launches %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{# A sound log has a few more ends than starts, since some instructions end in parts. #}
{% set LEAST_PAIRED_RATIO = 0.9 %}
WITH
  timelines AS (
    SELECT
      {{ instructions.LAUNCH }}, timeline_id, stated_name, form_kind = 'log' AS is_logged,
      count(issue.path) > 0 AS has_loss
    FROM {{ ref('sources.simulator.timelines') }} AS timeline
    LEFT JOIN (FROM {{ ref('raw.issues') }} WHERE severity = 'data_loss') AS issue
      USING (capture_id, path)
    GROUP BY ALL
  ),

  logs AS (
    SELECT
      capture_id, timeline_id, bool_or(has_ids) AS has_ids,
      sum(line_count * is_end::INTEGER) AS end_count, sum(line_count) - end_count AS start_count
    FROM {{ ref('sources.simulator.logs.parts') }}
    GROUP BY ALL
  ),

  spans AS (
    SELECT
      timelines.*,
      sum(execution_count) AS execution_count,
      min(first_tick) AS first_tick,
      max(last_tick) AS last_tick,
      arg_min(address, (sums.first_tick, address)) AS entry_address,
      {% for name, register in ('block', 'BLOCKID'), ('sub_block', 'SUBBLOCKID') %}
      arg_min(
        TRY_CAST(regexp_extract(operands, '=(\w+),SPR:{{ register }}', 1) AS USMALLINT),
        sums.first_tick
      ) FILTER (contains(operands, ',SPR:{{ register }}') AND name = 'MOV_XD_SPR')
        AS read_{{ name }},
      {% endfor %}
    FROM {{ ref('sources.simulator.sums') }} AS sums
    JOIN timelines USING (capture_id, timeline_id)
    JOIN {{ ref('sources.simulator.kinds') }} AS kind USING ({{ instructions.LAUNCH }}, text_id)
    GROUP BY ALL
  ),

  renamed AS (
    SELECT
      *,
      coalesce(CASE
        WHEN NOT is_logged OR has_ids THEN NULL
        WHEN stated_name LIKE '%.cubecore0' THEN 'core' || read_block || '.cubecore0'
        WHEN stated_name LIKE '%.veccore_' THEN 'core' || read_block || '.veccore' || read_sub_block
      END, stated_name) AS block_name,
      count(*) OVER (PARTITION BY {{ instructions.LAUNCH }}, is_logged, block_name) > 1 AS clashes
    FROM spans
    LEFT JOIN logs USING (capture_id, timeline_id)
  ),

  named AS (
    SELECT
      *,
      CASE
        WHEN bool_or(clashes) OVER (PARTITION BY {{ instructions.LAUNCH }}) THEN stated_name
        ELSE block_name
      END AS core_name
    FROM renamed
  ),

  stated AS (
    SELECT {{ instructions.LAUNCH }}, core_name, sum(execution_count) AS stated_count
    FROM {{ ref('sources.simulator.stated_instructions') }}
    GROUP BY ALL
  )

SELECT
  {{ instructions.LAUNCH }}, timeline_id, core_name, is_logged, entry_address,
  first_tick, last_tick, execution_count,
  last_tick - first_tick AS cycles,
  min(first_tick) OVER (PARTITION BY {{ instructions.LAUNCH }}) AS origin_tick,
  {{ code.block_id('core_name') }} AS block_id,
  {{ code.core('core_name') }} AS core,
  {{ code.sub_block_id('core_name') }} AS sub_block_id,
  {{ launches.is_chosen('chosen_blocks', 'block_id') }} AS is_chosen,
  coalesce(
    least(start_count, end_count) < {{ LEAST_PAIRED_RATIO }} * greatest(start_count, end_count),
    false
  ) AS is_uneven,
  -- Both logs can have lost the same part, which only the vendor's counts show.
  coalesce(execution_count < {{ LEAST_PAIRED_RATIO }} * stated_count, false) AS is_short,
  is_uneven OR is_short AS is_cut,
  NOT (has_loss OR is_cut) AS is_whole
FROM named
LEFT JOIN stated USING ({{ instructions.LAUNCH }}, core_name)
JOIN {{ ref('sources.simulator.clocks') }} AS clock USING ({{ instructions.LAUNCH }})
QUALIFY row_number() OVER (
  PARTITION BY {{ instructions.LAUNCH }}, block_id, core, sub_block_id
  ORDER BY is_whole DESC, timeline_id
) = 1
