-- Where each capture's reports go. Of captures with the same name, the first loaded keeps it.
-- Grain: one row per capture.
-- Key: capture_id.
-- Scope: run.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/paths.sql' as paths %}
WITH
  kinds AS (
    SELECT
      capture_id, load_number, name, sources,
      coalesce(host.kind, capture.kind) = 'pytorch' AS is_pytorch,
      host.capture_id IS NOT NULL AS has_timeline,
      coalesce(host.local_start, {{ columns.timestamp('host.start_ns') }}) AS started
    FROM {{ ref('core.captures') }} AS capture
    LEFT JOIN {{ ref('core.processes') }} AS host USING (capture_id)
  ),

  -- A capture that is one file must not give its very name to a folder. msprof-analyze knows a
  -- PyTorch capture by the end of its name, which parsed files have often lost.
  named AS (
    SELECT
      *,
      CASE
        WHEN sources[-1] IN ('parsed', 'kineto', 'op_reports', 'simulator')
          THEN regexp_replace(name, '(.)(\.pt\.trace)?\.(json|csv|db|bin)(\.gz)?$', '\1')
        ELSE name
      END AS whole_stem,
      CASE WHEN is_pytorch AND sources = ['parsed'] THEN '_ascend_pt' ELSE '' END AS ending,
      regexp_replace(whole_stem, '(.)' || ending || '$', '\1') AS stem,
      {{ paths.safe_name('stem') }} AS safe_name
    FROM kinds
  ),

  gpus AS (
    SELECT DISTINCT capture_id, true AS is_gpu
    FROM {{ ref('core.capabilities') }}
    WHERE capability = 'gpu'
  ),

  sizes AS (
    SELECT capture_id, sum(size_bytes)::BIGINT AS size_bytes
    FROM {{ ref('core.files') }}
    GROUP BY ALL
  ),

  -- So an export that was loaded is written again under the same names.
  stamps AS (
    SELECT capture_id, max(regexp_extract(path, '\d{14}')) AS trace_stamp
    FROM {{ ref('core.files') }}
    WHERE regexp_matches(path, '^msprof_\d{14}\.json')
    GROUP BY ALL
  )

SELECT
  capture_id,
  sources,
  coalesce(size_bytes, 0) AS size_bytes,
  -- The sets of reports that it gets.
  CASE
    WHEN is_gpu THEN ['gpu']
    WHEN NOT has_timeline THEN sources
    WHEN is_pytorch THEN ['msprof', 'torch_npu']
    ELSE ['msprof', 'system']
  END AS layouts,
  -- The folder under the output folder.
  CASE
    WHEN row_number() OVER (PARTITION BY lower(safe_name || ending) ORDER BY load_number) = 1
      THEN safe_name
    ELSE safe_name || '_' || capture_id
  END || ending AS folder,
  -- The time stamp in the files' names: the one in the capture's own name, if it has kept that.
  coalesce(
    nullif(regexp_extract(name, '^PROF_\d+_(\d{14})', 1), ''),
    nullif(regexp_extract(name, '_(\d{14})\d{3}_ascend_pt$', 1), ''),
    trace_stamp,
    strftime(started, '%Y%m%d%H%M%S'),
    rpad(regexp_extract(name, '^OPPROF_(\d{14})', 1), 17, '0')
  ) AS stamp
FROM named
LEFT JOIN gpus USING (capture_id)
LEFT JOIN sizes USING (capture_id)
LEFT JOIN stamps USING (capture_id)
ORDER BY folder
