-- What a trace shows on the lanes of blocks: the block itself, and the marks that it wrote.
-- Grain: one row per span.
-- Key: none.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set writer = blocks.LAUNCH ~ ', core, core_index' %}
{% set FIRST_USER_MARK = 0xFFFF %}
WITH
  lanes AS (
    SELECT lane.*, options.has_block_spans, options.mark_names
    FROM {{ ref('sources.msprof_op.trace.block_lanes') }} AS lane
    JOIN {{ ref('sources.msprof_op.launches.load_options') }} AS options USING (capture_id)
  ),

  kinds AS (
    SELECT
      *,
      CASE
        WHEN is_lccl THEN 'lccl_phase'
        WHEN mark_id < {{ FIRST_USER_MARK }} THEN 'mc2_call'
        ELSE 'user_mark'
      END AS mark_kind,
      CASE mark_kind WHEN 'mc2_call' THEN mark_id - mark_id % 2 ELSE mark_id END AS opening_id
    FROM {{ ref('sources.msprof_op.trace.stamps') }}
  ),

  -- An MC2 call closes with the id after its own. Other marks close with the next of their own id.
  sides AS (
    SELECT
      *,
      CASE mark_kind
        WHEN 'mc2_call' THEN mark_id % 2 = 1
        ELSE row_number() OVER same_mark % 2 = 0
      END AS is_closing
    FROM kinds
    WINDOW same_mark AS (PARTITION BY {{ writer }}, opening_id ORDER BY stream_offset)
  ),

  numbered AS (
    SELECT
      *,
      sum(is_closing::INTEGER) OVER (PARTITION BY {{ writer }}, opening_id ORDER BY stream_offset)
        - is_closing::INTEGER AS pair
    FROM sides
  ),

  pairs AS (
    SELECT
      {{ writer }}, mark_kind, opening_id, pair,
      arg_min(
        {'tick': tick, 'pc': pc, 'operation_type': operation_type, 'reserved': reserved},
        stream_offset
      ) FILTER (NOT is_closing) AS opening,
      max(tick) FILTER (is_closing) AS closing_tick
    FROM numbered
    GROUP BY ALL
  ),

  marks AS (
    SELECT
      {{ blocks.LAUNCH }}, lane, lane_order,
      coalesce(
        known.name, json_extract_string(mark_names, opening_id::VARCHAR), opening_id::VARCHAR
      ) AS name,
      coalesce(
        known.colour,
        (dense_rank() OVER (PARTITION BY {{ blocks.LAUNCH }}, mark_kind ORDER BY opening_id) - 1)
      ) AS colour,
      opening.tick AS start_tick,
      closing_tick AS end_tick,
      mark_kind,
      opening
    FROM pairs
    JOIN lanes USING ({{ writer }})
    LEFT JOIN {{ ref('data.span_names') }} AS known
      ON known.kind = mark_kind AND known.hex_id = lower(hex(opening_id))
    WHERE opening.tick >= lanes.start_tick
      AND opening.tick < closing_tick
      AND closing_tick <= lanes.end_tick
      AND (mark_kind <> 'mc2_call' OR communication = 'MC2')
  ),

  block_names AS (
    SELECT
      *,
      (core = 'vector')::INTEGER AS colour,
      has_block_spans OR communication IS NOT NULL AS is_span,
      concat(CASE WHEN core = 'cube' THEN 'AIC' ELSE 'AIV' END, ' BLOCK', core_index) AS point_name
    FROM lanes
  )

SELECT
  {{ blocks.LAUNCH }}, lane, lane_order, name, colour, start_tick, end_tick,
  -- Its details, as a JSON object. `code` would need the kernel's debug data.
  CASE mark_kind
    WHEN 'lccl_phase' THEN json_object(
      'curPc', '0x' || lower(hex(opening.pc)),
      'operationType', opening.operation_type::VARCHAR,
      'rsv', opening.reserved::VARCHAR
    )
    WHEN 'mc2_call' THEN json_object('code', '', 'pc_addr', {{ blocks.address('opening.pc') }})
    ELSE json_object('code', '', 'name', name, 'pc_addr', {{ blocks.address('opening.pc') }})
  END::VARCHAR AS args
FROM marks
UNION ALL
SELECT {{ blocks.LAUNCH }}, lane, lane_order, core || ' time', colour, start_tick, end_tick, NULL
FROM block_names
WHERE is_span
{% for edge in 'start', 'end' %}
UNION ALL
SELECT
  {{ blocks.LAUNCH }}, lane, lane_order, point_name || ' {{ edge | upper }}', colour,
  {{ edge }}_tick, {{ edge }}_tick, NULL
FROM block_names
WHERE NOT is_span
{% endfor %}
