-- Traffic on a device's HCCS links, from running totals. An interval in which a total went down,
-- since it overflowed or was reset, gives no rate.
-- Grain: one row per interval between two samples.
-- Key: capture_id, device_id, at_ns.
-- Needs: raw.hccs.
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
WITH
  -- A first line is the header, or the rest of a line whose start is lost.
  lines AS (
    SELECT
      capture_id,
      file_id,
      regexp_extract(
        {{ dictionary.clean_line('line') }},
        '^(\d{1,9}):(\d{1,9})\s+(\d{1,20})\s+(\d{1,20})$',
        ['seconds', 'nanos', 'sent', 'received']
      ) AS cells
    FROM {{ ref('raw.hccs') }}
    WHERE line_number > 1
  ),

  files AS (
    SELECT
      capture_id,
      file_id,
      TRY_CAST(regexp_extract(path, '^device_(\d+)/', 1) AS INTEGER) AS device_id
    FROM {{ ref('raw.files') }}
  ),

  totals AS (
    SELECT
      capture_id,
      device_id,
      first_ns,
      anchor_ns - anchor_monotonic_ns
        + TRY_CAST(cells.seconds AS BIGINT) * 1000000000
        + TRY_CAST(cells.nanos AS BIGINT) AS at_ns,
      max(TRY_CAST(cells.sent AS HUGEINT)) AS sent_bytes,
      max(TRY_CAST(cells.received AS HUGEINT)) AS received_bytes
    FROM lines
    JOIN files USING (capture_id, file_id)
    JOIN {{ ref('sources.msprof.samples.sample_clocks') }} AS clock USING (capture_id, device_id)
    WHERE at_ns <= last_ns
    GROUP BY ALL
  )

SELECT
  capture_id,
  device_id,
  -- When the interval ended.
  at_ns,
  -- How long it lasted.
  at_ns - lag(at_ns) OVER in_order AS interval_ns,
  {% for total in ('sent', 'received') %}
  -- The mean over the interval.
  ({{ total }}_bytes - lag({{ total }}_bytes) OVER in_order) / interval_ns AS {{ total }}_gb_per_s,
  {% endfor %}
FROM totals
WINDOW in_order AS (PARTITION BY capture_id, device_id ORDER BY at_ns)
QUALIFY sent_gb_per_s >= 0 AND received_gb_per_s >= 0 AND at_ns >= first_ns
