-- Communication that no kernel hides, apart from a pipeline's bubble.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Scope: run.
-- Applies: communication.
-- Requires: work.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  exposed AS (
    SELECT *, transfer_ns + peer_wait_ns + unsplit_communication_ns AS exposed_ns
    FROM {{ ref('derived.totals.device_causes') }}
    WHERE exposed_ns >= whole_ns * {{ threshold('exposed_communication', 'time_ratio') }}
  )

SELECT
  capture_id, device_id,
  CASE greatest(transfer_ns, peer_wait_ns, unsplit_communication_ns)
    WHEN peer_wait_ns THEN 'waiting'
    WHEN transfer_ns THEN 'transfer'
  END AS variant,
  exposed_ns AS at_stake_ns,
  format(
    'Communication that is not overlapped takes {} of the time: {}.',
    {{ wording.percent('exposed_ns / whole_ns') }},
    concat_ws(
      ', ',
      {% for part, words in {
        'peer_wait': 'waiting for peers',
        'transfer': 'transferring',
        'unsplit_communication': 'either waiting or transferring',
      }.items() %}
      CASE WHEN {{ part }}_ns > exposed_ns / 100
        THEN {{ wording.time(part ~ '_ns') }} || ' {{ words }}'
      END{{ ',' if not loop.last }}
      {% endfor %}
    )
  ) || coalesce(' The operator with the most time is ' || op || '.', '')
    || coalesce(CASE WHEN peer_wait_ns > exposed_ns / 10 THEN waiting END, '') AS evidence
FROM exposed
LEFT JOIN (FROM {{ ref('derived.communication.holdups') }} WHERE NOT spans_stages) AS holdup
  USING (capture_id, device_id)
