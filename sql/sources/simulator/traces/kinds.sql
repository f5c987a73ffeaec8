-- The instructions that the traces have. Their numbers follow the last that a log's can have.
-- Grain: one row per launch, address and flag.
-- Key: capture_id, launch_number, text_id.
-- Storage: stored.
-- Needs: raw.simulator_events.
{% import 'macros/code.sql' as code %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  traced AS (
    SELECT
      {{ instructions.LAUNCH }}, address, flag_operands, min(name) AS name,
      min(operands) AS operands, min(lane) FILTER (lane NOT LIKE 'WARP%') AS lane,
      max(code) AS code, count(*) AS execution_count, sum(length_us) AS total_us,
      max(length_us) AS longest_us
    FROM {{ ref('sources.simulator.traces.spans') }}
    GROUP BY {{ instructions.LAUNCH }}, address, flag_operands
  ),

  stated AS (
    SELECT
      {{ instructions.LAUNCH }}, address, min(pipe) AS stated_pipe,
      sum(execution_count) AS stated_count, sum(cycles) AS stated_cycles
    FROM {{ ref('sources.simulator.stated_instructions') }}
    GROUP BY ALL
  )

SELECT
  traced.* EXCLUDE (lane),
  coalesce(stated_pipe, {{ code.pipe('lane') }}, 'unknown') AS pipe,
  -- The vendor's sum of the same executions.
  CASE WHEN stated_count = execution_count THEN stated_cycles END AS stated_cycles,
  stated.stated_cycles / stated_count AS mean_cycles,
  (row_number() OVER (PARTITION BY {{ instructions.LAUNCH }} ORDER BY address, flag_operands))
  ::INTEGER + {{ instructions.MOST_TEXTS }} AS text_id
FROM traced
LEFT JOIN stated USING ({{ instructions.LAUNCH }}, address)
