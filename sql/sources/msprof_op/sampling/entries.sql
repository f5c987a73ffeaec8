-- An A5's timeline. Each core counts from its own 0, and ends with eight marks that are no user's.
-- Grain: one row per change of a core's pipes, or mark.
-- Key: capture_id, launch_number, core_name, position.
-- Storage: temporary.
-- Needs: raw.timeline_entries.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set STATES, MARK_KINDS = 15, '0, 1, 2, 3, 4, 5, 10' %}
{% set CLOSING = range(0xd88, 0xe00, 0x11) | list %}
WITH
  -- The cycles of any other kind of entry do not count.
  entries AS (
    SELECT
      {{ blocks.LAUNCH }},
      {{ blocks.core_name('core_id', 'sub_core') }} AS core_name,
      word >> 12 AS kind,
      (word & 4095)::INTEGER AS value,
      kind <> {{ STATES }} AS is_mark,
      row_number() OVER in_order AS position,
      (sum(step) OVER in_order)::BIGINT AS cycle
    FROM {{ ref('raw.timeline_entries') }} AS entry
    JOIN {{ ref('raw.launch_files') }} AS file USING (capture_id, file_id)
    SEMI JOIN {{ ref('core.launches') }} AS launch USING ({{ blocks.LAUNCH }})
    WHERE word >> 12 IN ({{ STATES }}, {{ MARK_KINDS }})
    WINDOW in_order AS (
      PARTITION BY {{ blocks.LAUNCH }}, core_id, sub_core
      ORDER BY length(file.name), file.name, stream_offset
      ROWS UNBOUNDED PRECEDING
    )
  ),

  -- A user's mark can have one of those values too, and other marks then follow it.
  closings AS (
    SELECT
      {{ blocks.LAUNCH }}, core_name,
      max(position) FILTER (value = {{ CLOSING[0] }}) AS closing_position
    FROM entries
    WHERE is_mark
    GROUP BY ALL
    HAVING closing_position > coalesce(max(position) FILTER (value NOT IN {{ CLOSING }}), 0)
  )

SELECT
  entries.* EXCLUDE (kind),
  CASE WHEN is_mark THEN {{ blocks.TIMELINE_PIPES }}[least(kind, 6) + 1] END AS pipe
FROM entries
LEFT JOIN closings USING ({{ blocks.LAUNCH }}, core_name)
WHERE position < coalesce(closing_position, position + 1)
