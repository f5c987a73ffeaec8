-- The kinds of task. A kernel of NCCL or RCCL is a collective's task, and a memset computes.
-- Into: core.task_kinds.
{% import 'sources/kineto/macros/events.sql' as events %}
WITH
  sorted AS (
    SELECT
      *,
      CASE
        WHEN category IN {{ events.COPIES }} THEN 'MEMCPY'
        WHEN category NOT IN {{ events.KERNELS }} THEN 'MEMSET'
        WHEN regexp_matches(name, '^(void )?(nccl|rccl|msccl)') THEN 'COMMUNICATION'
        ELSE 'KERNEL'
      END AS task_type,
      regexp_replace(
        name, '^void |^std::enable_if<.*?>::type |\(anonymous namespace\)::', '', 'g'
      ) AS signature,
      TRY_CAST(grid AS DOUBLE[]) AS sides,
      -- Such as `Memcpy HtoD (Pinned -> Device)`. An array and a peer are devices too.
      regexp_extract(name, '\b([HDAP])to([HDAP])\b', ['source', 'target']) AS way
    FROM {{ ref('sources.kineto.task_names') }}
  )

SELECT
  capture_id,
  task_kind_id,
  task_type,
  CASE task_type WHEN 'MEMCPY' THEN 'copy' WHEN 'COMMUNICATION' THEN 'helper' ELSE 'compute' END
    AS role,
  task_type = 'KERNEL' AS is_kernel,
  task_type IN ('KERNEL', 'MEMSET') AS is_op,
  name AS op_name,
  -- The function's name, without the arguments that can fill a page.
  CASE WHEN is_kernel THEN nullif(regexp_extract(signature, '^[^<(]*'), '') END AS op_type,
  CASE WHEN category IN {{ events.KERNELS }} THEN name END AS kernel_name,
  TRY_CAST(sides[1] * sides[2] * sides[3] AS INTEGER) AS block_count,
  CASE WHEN size_bytes >= 0 THEN size_bytes END AS copy_bytes,
  CASE
    WHEN task_type = 'MEMCPY' AND way.source <> ''
      THEN CASE way.source WHEN 'H' THEN 'host' ELSE 'device' END
        || ' to ' || CASE way.target WHEN 'H' THEN 'host' ELSE 'device' END
  END AS copy_direction,
  true AS is_announced,
  true AS has_arrow
FROM sorted
