-- The collective units' instructions, with what the host says of them.
-- Into: core.ccu_instructions.
-- Needs: sources.msprof.ccu.executions.
{% import 'macros/ccu.sql' as ccu %}
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
{% set MISSION = 'capture_id, stream_id, task_id, die_id' %}
{% set CHANNEL = ['capture_id', 'device_id', 'die_id', 'channel_id'] %}
WITH
  described AS MATERIALIZED (
    FROM {{ ref('sources.msprof.ccu.executions') }} AS execution
    LEFT JOIN {{ ref('sources.msprof.ccu.descriptions') }} AS description
      USING ({{ MISSION }}, instruction_id, is_wait)
  ),

  missions AS (
    SELECT {{ MISSION }}, min(name_hash) AS mission_hash
    FROM {{ ref('raw.ccu_task_info') }}
    GROUP BY ALL
    HAVING mission_hash = max(name_hash) AND mission_hash < {{ 2 ** 64 - 1 }}
  ),

  named_missions AS (
    SELECT *, {{ dictionary.text('missions', 'mission_hash') }} AS mission FROM missions
  ),

  awaited_channels AS (
    SELECT
      capture_id, device_id, die_id, instruction_index, start_ns + duration_ns AS end_ns,
      unnest(channel_ids) AS channel_id
    FROM described
    WHERE is_wait
  ),

  peaks_so_far AS (
    SELECT
      {{ CHANNEL | join(', ') }}, at_ns,
      max(mean_cycles) OVER (PARTITION BY {{ CHANNEL | join(', ') }} ORDER BY at_ns) AS cycles
    FROM {{ ref('sources.msprof.ccu.readings') }}
    WHERE mean_cycles IS NOT NULL
  ),

  peaks AS (
    SELECT
      awaited.capture_id, instruction_index,
      first(awaited.channel_id ORDER BY cycles DESC, awaited.channel_id) AS peak_channel_id,
      max(cycles) AS peak_delay_cycles
    FROM awaited_channels AS awaited
    ASOF JOIN peaks_so_far AS peak
      ON {{ rows.same('awaited', 'peak', CHANNEL) }}
      AND awaited.end_ns > peak.at_ns
    GROUP BY ALL
  )

SELECT
  described.* EXCLUDE (channel_ids, peer_ranks),
  mission,
  nullif(array_to_string(channel_ids, ','), '') AS channels,
  nullif(array_to_string(peer_ranks, ','), '') AS peers,
  {{ ccu.last_rank('signals_ns') }} AS last_rank,
  peak_channel_id,
  peak_delay_cycles
FROM described
LEFT JOIN named_missions USING ({{ MISSION }})
LEFT JOIN peaks USING (capture_id, instruction_index)
