-- The captures that are the same recording as `capture_id`. The longest pieces of work of one are
-- looked for in the other, both ways, since either can be only a part. Parsers round times, or set
-- the clock a little differently, so one of the start and the length must agree closely.
{% set SAMPLE, NEAR_NS, FAR_NS, SAME_NS = 32, 600, 2 ** 20, 4 %}
{% set KERNEL, COLLECTIVE, RANGE, ALLOCATION, MEMORY = range(5) %}
WITH
  -- An amount of memory stands for a length.
  marks AS NOT MATERIALIZED (
    SELECT capture_id, {{ KERNEL }} AS kind, start_ns, duration_ns AS length
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kinds
      USING (capture_id, task_kind_id)
    UNION ALL
    SELECT capture_id, {{ COLLECTIVE }}, start_ns, duration_ns FROM {{ ref('core.collectives') }}
    UNION ALL
    SELECT capture_id, {{ RANGE }}, start_ns, end_ns - start_ns FROM {{ ref('core.ranges') }}
    UNION ALL
    SELECT capture_id, {{ ALLOCATION }}, start_ns, size_bytes FROM {{ ref('core.allocations') }}
    UNION ALL
    SELECT capture_id, {{ MEMORY }} + position, at_ns, TRY_CAST(value AS BIGINT)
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
    SELECT capture_id, kind, count(DISTINCT (start_ns, length)) AS size FROM samples GROUP BY ALL
  ),

  -- Two captures are compared by the most telling kind that both have.
  pairs AS MATERIALIZED (
    SELECT
      one.capture_id, two.capture_id AS other_id,
      min(kind) AS kind, arg_min(one.size, kind) AS size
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

  found AS (
    SELECT sought.capture_id, other_id
    FROM marks AS mark
    JOIN sought
      ON mark.capture_id = sought.other_id
      AND mark.kind = sought.kind
      AND mark.start_ns // {{ FAR_NS }} = sought.period
    WHERE abs(mark.length - sought.length) <= CASE
      WHEN abs(mark.start_ns - sought.start_ns) <= {{ NEAR_NS }} THEN {{ NEAR_NS }}
      WHEN mark.kind <= {{ RANGE }} THEN {{ SAME_NS }}
    END
    GROUP BY sought.capture_id, other_id, size
    HAVING 4 * count(DISTINCT (sought.start_ns, sought.length)) >= 3 * size
  )

SELECT DISTINCT CASE capture_id WHEN {{ capture_id }} THEN other_id ELSE capture_id END AS twin_id
FROM found
