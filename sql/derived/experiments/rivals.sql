-- Takes out of its group an experiment whose counts, inputs or time show other work.
-- Grain: one row per experiment.
-- Key: capture_id.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/work.sql' as work %}
WITH
  experiments AS MATERIALIZED (
    FROM {{ ref('derived.experiments.groups') }} AS grouped
    LEFT JOIN {{ ref('derived.experiments.work') }} AS work USING (capture_id)
  ),

  amounts AS (
    SELECT
      capture_id, run, group_key, call_count, mean.quantity,
      greatest(mean.amount * call_count, 1) AS total,
      -- A block that does nothing still fetches its code and its arguments.
      mean.amount <= mean.block_count * {{ threshold('work', 'idle_amount') }} AS is_idle
    FROM (SELECT *, unnest(call_means) AS mean FROM experiments)
  ),

  -- Each pair comes both ways round, so it is enough to look at what falls.
  falls AS (
    SELECT
      own.capture_id, other.capture_id AS other_id,
      count(*) FILTER (NOT (own.is_idle AND other.is_idle)) AS busy_count,
      list(own.total / other.total ORDER BY own.total / other.total DESC)
        FILTER (own.total > other.total AND NOT own.is_idle) AS factors,
      max(own.total / other.total) FILTER (quantity = 'written_bytes' AND NOT own.is_idle)
        AS written_factor
    FROM amounts AS own
    JOIN amounts AS other USING (run, group_key, quantity)
    GROUP BY own.capture_id, other.capture_id
  ),

  judged AS (
    SELECT
      own.capture_id, other.capture_id AS other_id,
      CASE
        WHEN {{ work.counts_differ(
          'factors',
          'CASE busy_count WHEN 2 THEN factors[2] / greatest(own.call_count / other.call_count, 1)
          END',
          'factors[2]',
          'CASE WHEN own.call_count = other.call_count THEN written_factor END',
          'CASE busy_count WHEN 1 THEN factors[1] END'
        ) }} THEN 'counts'
        WHEN own.least_elements >= other.most_elements * CASE
          WHEN own.lone_input_count = other.lone_input_count
            THEN {{ threshold('work', 'shape_factor') }}
          -- A custom kernel may take more arguments.
          ELSE {{ threshold('work', 'all_factor') }}
        END THEN 'shapes'
        WHEN busy_count IS NULL AND own.p50_ns / other.p50_ns >= CASE
          WHEN own.main_shapes <> '' AND other.main_shapes <> ''
            THEN {{ threshold('work', 'sole_factor') }}
          ELSE {{ threshold('work', 'one_factor') }}
        END THEN 'time'
      END AS sign
    FROM experiments AS own
    JOIN experiments AS other USING (run, group_key)
    LEFT JOIN falls ON own.capture_id = falls.capture_id AND other.capture_id = falls.other_id
    WHERE own.capture_id <> other.capture_id
  ),

  clashes AS MATERIALIZED (
    SELECT
      unnest([capture_id, other_id]) AS own_id, unnest([other_id, capture_id]) AS rival_id, sign
    FROM judged
    WHERE sign IS NOT NULL
  ),

  -- Of two that clash, the one that clashes with fewer stays; or else the slower, since a kernel
  -- that skips its work would win.
  standings AS (
    SELECT
      own_id, min(sign) AS differs_in,
      row_number() OVER (ORDER BY count(DISTINCT rival_id), p50_ns DESC, position) AS standing
    FROM clashes
    JOIN experiments ON own_id = capture_id
    GROUP BY own_id, p50_ns, position
  ),

  verdicts AS (
    SELECT own.own_id AS capture_id, own.differs_in, min(rival.standing) < own.standing AS is_out
    FROM clashes
    JOIN standings AS own ON clashes.own_id = own.own_id
    JOIN standings AS rival ON clashes.rival_id = rival.own_id
    GROUP BY own.own_id, own.differs_in, own.standing
  )

SELECT
  experiments.* EXCLUDE (call_means, lone_input_count, least_elements, most_elements)
    REPLACE (CASE WHEN is_out IS NOT TRUE THEN group_key END AS group_key),
  differs_in
FROM experiments
LEFT JOIN verdicts USING (capture_id)
