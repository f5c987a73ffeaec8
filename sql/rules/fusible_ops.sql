-- Runs of kernels on one stream that one of the vendor's fused kernels does at once. Ops that only
-- change a type or a layout may stand between them. The fused kernel takes time too, so the longest
-- kernel of a run is not at stake.
-- Grain: one row per device and row of data/fusions.csv.
-- Key: capture_id, device_id, subject.
-- Applies: timeline, npu.
-- Requires: kernels.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
{% set FUSIONS = table('fusions') %}
{% set REACH = 4 %}
{% set GLUE = 'Cast|Trans(Data|pose)|TensorMove|(Strided)?Slice.*|Split.*|AsStrided|MemSet' %}
WITH
  kinds AS MATERIALIZED (
    SELECT
      capture_id, task_kind_id, op_type,
      regexp_full_match(op_type, '{{ FUSIONS | map(attribute='key_op') | join('|') }}') AS is_key
    FROM {{ ref('derived.kernels.kinds') }}
    WHERE computes AND NOT regexp_full_match(op_type, '{{ GLUE }}')
    QUALIFY bool_or(is_key) OVER (PARTITION BY capture_id)
  ),

  surroundings AS (
    SELECT
      capture_id, device_id, op_type,
      {% for name, plural in (('op_type', 'op_types'), ('duration_ns', 'all_durations')) %}
      [
        {% for offset in range(-REACH, REACH + 1) %}
        lead({{ name }}, {{ offset }}) OVER on_stream{{ ',' if not loop.last }}
        {% endfor %}
      ] AS {{ plural }},
      {% endfor %}
    FROM {{ ref('core.tasks') }} AS task
    JOIN kinds USING (capture_id, task_kind_id)
    WINDOW on_stream AS (PARTITION BY capture_id, device_id, stream_id ORDER BY start_ns)
    QUALIFY is_key
  ),

  -- The same few surroundings come again and again, and are matched once.
  matches AS (
    SELECT
      op_types,
      ' ' || array_to_string([coalesce(op, '-') FOR op IN op_types], ' ') || ' ' AS ops,
      CASE
        {% for row in FUSIONS %}
        WHEN regexp_full_match(op_types[{{ REACH + 1 }}], '{{ row.key_op }}') THEN {
          'fused': '{{ row.fused }}', 'run': regexp_extract(ops, ' {{ row.sequence }} ')
        }
        {% endfor %}
      END AS found
    FROM (SELECT DISTINCT op_types FROM surroundings)
  ),

  places AS (
    SELECT
      op_types, found,
      len(string_split(left(ops, strpos(ops, found.run)), ' ')) - 1 AS first_place,
      first_place + len(string_split(trim(found.run), ' ')) - 1 AS last_place
    FROM matches
  ),

  runs AS (
    SELECT
      capture_id, device_id, found.fused, trim(found.run) AS ops,
      all_durations[first_place:last_place] AS durations
    FROM surroundings
    JOIN places USING (op_types)
    WHERE found.run <> '' AND {{ REACH + 1 }} BETWEEN first_place AND last_place
  ),

  totals AS (
    SELECT
      capture_id, device_id, fused,
      count(*) AS run_count,
      min(ops) AS ops,
      sum(list_sum(durations)) AS run_ns,
      run_ns - sum(list_max(durations)) AS saved_ns
    FROM runs
    GROUP BY capture_id, device_id, fused
  )

SELECT
  capture_id, device_id,
  fused AS subject,
  fused AS variant,
  saved_ns AS at_stake_ns,
  format(
    'The sequence {} ran {} and took {}, which is {} of the kernel time.', replace(ops, ' ', ', '),
    {{ wording.counted('run_count', 'time') }}, {{ wording.time('run_ns') }},
    {{ wording.percent('run_ns / nullif(kernel_ns, 0)') }}
  ) AS evidence
FROM totals
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE run_ns >= kernel_ns * {{ threshold('fusible_ops', 'kernel_ratio') }}
