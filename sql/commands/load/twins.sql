-- The captures that are the same recording as `capture_id`. The longest pieces of work of one are
-- looked for in the other, both ways, since either can be only a part. Parsers round times.
{% set SAMPLE = 32 %}
{# How far two starts may lie apart, and then two lengths. #}
{% set NEAR_NS, ALIKE_NS = 1100, 600 %}
{% set FAR_NS, SAME_NS = 2 ** 20, 4 %}
{% set LEAST_AGREEMENT = 0.995 %}
{% set KERNEL, COLLECTIVE, RANGE, TASK, CALL, ALLOCATION, MEMORY = range(7) %}
WITH
  -- An amount of memory stands for a length.
  marks AS NOT MATERIALIZED (
    SELECT
      capture_id, CASE WHEN is_kernel THEN {{ KERNEL }} ELSE {{ TASK }} END AS kind, start_ns,
      duration_ns AS length,
      -- A file that has only the kernel's name gives it to the op too.
      nullif(op_name, kernel_name) AS name
    FROM {{ ref('core.tasks') }} AS task
    JOIN (FROM {{ ref('core.task_kinds') }} WHERE NOT has_subtasks OR is_kernel) AS kinds
      USING (capture_id, task_kind_id)
    UNION ALL
    SELECT capture_id, {{ COLLECTIVE }}, start_ns, duration_ns, NULL
    FROM {{ ref('core.collectives') }}
    UNION ALL
    SELECT capture_id, {{ RANGE }}, start_ns, end_ns - start_ns, NULL FROM {{ ref('core.ranges') }}
    UNION ALL
    SELECT capture_id, {{ CALL }}, start_ns, duration_ns, NULL FROM {{ ref('core.calls') }}
    UNION ALL
    SELECT capture_id, {{ ALLOCATION }}, start_ns, size_bytes, NULL
    FROM {{ ref('core.allocations') }}
    UNION ALL
    SELECT capture_id, {{ MEMORY }} + position, at_ns, TRY_CAST(value AS BIGINT), NULL
    FROM (SELECT * EXCLUDE (position) FROM {{ ref('core.samples') }}) AS sample
    JOIN (
      VALUES (0, 'torch_allocated_memory'), (1, 'op_allocated_memory'), (2, 'component_memory'),
        (3, 'process_memory')
    ) AS known (position, series) USING (series)
  ),

  samples AS MATERIALIZED (
    SELECT
      capture_id, kind,
      unnest(max(struct_pack(length, start_ns), {{ SAMPLE }}), recursive := true)
    FROM marks
    WHERE length >= 0
    GROUP BY capture_id, kind
  ),

  sizes AS (
    SELECT
      capture_id, kind, count(DISTINCT (start_ns, length)) AS size,
      min(kind) OVER (PARTITION BY capture_id) AS best_kind
    FROM samples
    GROUP BY capture_id, kind
  ),

  -- Two captures are compared by the most telling kind that both have.
  pairs AS MATERIALIZED (
    SELECT
      one.capture_id, two.capture_id AS other_id,
      min(kind) AS kind, arg_min(one.size, kind) AS size,
      -- Some releases give the communication files another clock than the others.
      bool_or(one.best_kind <> two.best_kind) AND min(kind) = {{ COLLECTIVE }} AS may_be_shifted
    FROM sizes AS one
    JOIN sizes AS two USING (kind)
    WHERE (one.capture_id = {{ capture_id }}) <> (two.capture_id = {{ capture_id }})
    GROUP BY ALL
  ),

  sought AS (
    SELECT *, start_ns // {{ FAR_NS }} + unnest([-1, 0, 1]) AS period
    FROM samples
    JOIN pairs USING (capture_id, kind)
  ),

  found AS MATERIALIZED (
    SELECT sought.capture_id, other_id, sought.kind
    FROM marks AS mark
    JOIN sought
      ON mark.capture_id = sought.other_id
      AND mark.kind = sought.kind
      AND mark.start_ns // {{ FAR_NS }} = sought.period
    WHERE abs(mark.length - sought.length) <= CASE
      WHEN abs(mark.start_ns - sought.start_ns) <= {{ NEAR_NS }} THEN {{ ALIKE_NS }}
      WHEN may_be_shifted THEN {{ SAME_NS }}
    END
    GROUP BY sought.capture_id, other_id, sought.kind, size
    HAVING 4 * count(DISTINCT (sought.start_ns, sought.length)) >= 3 * size
  ),

  compared AS (
    SELECT *, start_ns // {{ 2 * NEAR_NS }} + unnest([-1, 0, 1]) AS period
    FROM marks AS mark
    JOIN (FROM found WHERE kind = {{ KERNEL }}) AS pair USING (capture_id, kind)
  ),

  -- A copy can lack kernels, but cannot have others in their place.
  verdicts AS (
    SELECT
      own.capture_id, other_id,
      bool_or(
        abs(mark.length - own.length) <= {{ ALIKE_NS }} AND (mark.name = own.name) IS NOT FALSE
      ) AS agrees
    FROM compared AS own
    JOIN (FROM marks WHERE kind = {{ KERNEL }}) AS mark
      ON own.other_id = mark.capture_id AND own.period = mark.start_ns // {{ 2 * NEAR_NS }}
    WHERE abs(mark.start_ns - own.start_ns) <= {{ NEAR_NS }}
    GROUP BY own.capture_id, other_id, own.start_ns, own.length
  ),

  disputed AS (
    SELECT capture_id, other_id
    FROM verdicts
    GROUP BY ALL
    HAVING avg(agrees::INTEGER) < {{ LEAST_AGREEMENT }}
  )

SELECT DISTINCT CASE capture_id WHEN {{ capture_id }} THEN other_id ELSE capture_id END AS twin_id
FROM found
ANTI JOIN disputed USING (capture_id, other_id)
