-- The pair of ops between which a device's steps begin. Each pair that follow each other cuts the
-- sequence into stretches, and it is regular if most of those are alike. The period is the
-- shortest at the optimizer or the sampler, or else the longest of all.
-- Grain: one row per device with a clear period.
-- Key: capture_id, device_id.
-- Storage: temporary.
-- Needs: derived.steps.sequence.
{% from 'macros/thresholds.sql' import threshold %}
{% set DEVICE = 'capture_id, device_id' %}
{% set PAIR = DEVICE ~ ', previous_code, op_code, follows_sync' %}
{% set LEAST_LENGTH = threshold('steps', 'min_length') %}
WITH
  sequence AS NOT MATERIALIZED (
    FROM {{ ref('derived.steps.sequence') }}
  ),

  ops AS MATERIALIZED (
    SELECT *, family = 'optimizer' OR family = 'sampler' AND NOT trains AS closes_step
    FROM (
      SELECT
        {{ DEVICE }}, op_code, count(*) AS op_count, min(position) AS first_position,
        max(position) AS last_position
      FROM sequence
      GROUP BY ALL
    ) AS counted
    LEFT JOIN (
      SELECT DISTINCT
        capture_id, op_code, family,
        bool_or(is_backward OR family = 'optimizer') OVER (PARTITION BY capture_id) IS TRUE
          AS trains
      FROM {{ ref('derived.kernels.kinds') }}
    ) AS kind USING (capture_id, op_code)
  ),

  devices AS MATERIALIZED (
    SELECT
      {{ DEVICE }},
      sum(op_count)::BIGINT AS work_count,
      sum(op_count * op_code)::BIGINT AS all_codes,
      arg_min(op_code, first_position) AS first_code,
      arg_max(op_code, last_position) AS last_code,
      max(first_position) AS newest_position,
      list(op_code) FILTER (closes_step) AS closing_codes,
      sum(op_count) FILTER (closes_step) AS closing_count,
      sum(op_count) FILTER (family = 'attention') AS attention_count
    FROM ops
    GROUP BY ALL
    HAVING count(*) >= {{ threshold('steps', 'min_ops') }}
  ),

  -- What ends a step can vary, so the capture's first op is also tried after any op, which is -1.
  places AS (
    FROM sequence
    UNION ALL
    SELECT sequence.* REPLACE (-1 AS previous_code, false AS follows_sync)
    FROM sequence
    JOIN devices USING ({{ DEVICE }})
    WHERE op_code = first_code
  ),

  cuts AS (
    SELECT
      {{ PAIR }}, position, code_total, pause_ns,
      lead(position) OVER in_order - position AS length,
      lead(code_total) OVER in_order - code_total AS content,
      lead(matrix_total) OVER in_order > matrix_total AS holds_matrix
    FROM places
    WHERE position > 0
    WINDOW in_order AS (PARTITION BY {{ PAIR }} ORDER BY position)
  ),

  inner_stretches AS MATERIALIZED (
    SELECT
      {{ PAIR }}, length, content,
      count(*) AS stretch_count,
      count(*) FILTER (NOT holds_matrix) AS plain_count,
      sum(ln(1 + pause_ns)) AS pause_weight,
      min(position) AS first_position,
      min(code_total) AS first_total,
      max(position) AS last_position,
      max(code_total) AS last_total
    FROM cuts
    GROUP BY ALL
  ),

  pairs AS MATERIALIZED (
    SELECT
      {{ PAIR }},
      sum(stretch_count)::BIGINT AS cut_count,
      sum(plain_count) < cut_count / 2 AS holds_matrices,
      sum(pause_weight) / cut_count AS pause_weight,
      min(first_position) AS first_position,
      min(first_total) AS first_total,
      max(last_position) AS last_position,
      max(last_total) AS last_total
    FROM inner_stretches
    GROUP BY {{ PAIR }}
  ),

  -- What lies before the first cut and after the last can be whole steps too.
  stretches AS (
    SELECT {{ PAIR }}, length, content, stretch_count FROM inner_stretches WHERE length IS NOT NULL
    UNION ALL
    SELECT
      {{ PAIR }}, unnest([first_position, work_count - last_position]),
      unnest([first_total, all_codes - last_total]), 1
    FROM pairs
    JOIN devices USING ({{ DEVICE }})
  ),

  repeats AS (
    SELECT
      {{ PAIR }}, length, sum(stretch_count) AS repeat_count,
      arg_max(length, (repeat_count * length, length)) OVER (PARTITION BY {{ PAIR }}) AS period
    FROM stretches
    GROUP BY {{ PAIR }}, length, content
    HAVING repeat_count > 1
  ),

  likenesses AS (
    SELECT
      {{ PAIR }}, period,
      sum(repeat_count) AS alike_count,
      max(repeat_count) AS commonest_count,
      sum(repeat_count * length) AS alike_length
    FROM repeats
    WHERE length BETWEEN period / 2 AND period * 2 AND period >= {{ LEAST_LENGTH }}
    GROUP BY ALL
  ),

  regular AS (
    SELECT
      *,
      (previous_code IN closing_codes) IS TRUE AS follows_closing,
      follows_closing OR (op_code IN closing_codes) IS TRUE AS is_at_closing,
      op_code = first_code AND (previous_code = last_code OR alike_count > cut_count)
        AND least(first_position, work_count - last_position) >= period * 0.9 AS spans_capture,
      first(cut_count) OVER by_period AS step_count,
      first(is_at_closing) OVER by_period AS is_closed
    FROM likenesses
    JOIN pairs USING ({{ PAIR }})
    JOIN devices USING ({{ DEVICE }})
    WHERE alike_count >= (cut_count - 1) * {{ threshold('steps', 'alike_ratio') }}
      AND commonest_count >= cut_count * {{ threshold('steps', 'commonest_ratio') }}
      AND alike_length >= (work_count - 2 * period) * {{ threshold('steps', 'covered_ratio') }}
    -- An optimizer's own loop over the parameters multiplies no matrices.
    WINDOW by_period AS (
      PARTITION BY {{ DEVICE }}
      ORDER BY is_at_closing DESC, CASE WHEN is_at_closing AND holds_matrices THEN period END,
        period DESC, cut_count
    )
  ),

  -- An optimizer runs many kernels, and the longest way to the next is from its last.
  candidates AS (
    SELECT
      *,
      first_position % period AS place,
      CASE WHEN follows_closing THEN
        coalesce(lead(place) OVER in_period, first(place) OVER in_period + period) - place
      END AS closing_distance
    FROM regular
    WHERE abs(cut_count - step_count) <= 1
    WINDOW in_period AS (
      PARTITION BY {{ DEVICE }}, follows_closing ORDER BY first_position % period
    )
  ),

  chosen AS (
    FROM candidates
    QUALIFY row_number() OVER (
      PARTITION BY {{ DEVICE }}
      ORDER BY
        spans_capture DESC, closing_distance DESC, follows_sync DESC, pause_weight DESC,
        first_position, previous_code DESC
    ) = 1
  )

SELECT {{ PAIR }}, period, first_position, last_position, work_count
FROM chosen
-- Layers and micro-batches repeat too. There are more of those than optimizer calls, a layer has
-- one attention, and ops that never ran before come after the last.
WHERE is_closed OR (
  coalesce(closing_count, cut_count) >= cut_count / 2
  AND coalesce(attention_count / (work_count / period), 0) NOT BETWEEN 0.5 AND 1.5
  AND (newest_position < last_position OR follows_sync)
)
