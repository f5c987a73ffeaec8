-- The host's network traffic, of all programs. Only cards with a speed count in the totals, since
-- the others are loops and bridges, whose bytes would count twice.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(stream=host_network).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
WITH
  records AS (
    {{ sampling.lines(['host_network'], 'card', ['card', 'received', 'sent'], ['card']) }}
      AND at_ns IS NOT NULL
  ),

  -- Cards that were named after their addresses now share a name.
  totals AS (
    SELECT
      capture_id, device_id, run, first_ns, at_ns, card,
      sum(received) AS received,
      sum(sent) AS sent
    FROM records
    GROUP BY capture_id, device_id, run, first_ns, at_ns, card
  ),

  intervals AS MATERIALIZED (
    SELECT
      *,
      {{ sampling.growth('received', 'card') }} AS received_bytes,
      {{ sampling.growth('sent', 'card') }} AS sent_bytes,
      {{ sampling.interval('card') }}
    FROM totals
  ),

  working_cards AS (
    FROM intervals QUALIFY max(received_bytes + sent_bytes) OVER (PARTITION BY capture_id, card) > 0
  ),

  traffic AS (
    SELECT
      capture_id, device_id, first_ns, at_ns, network_gb_per_s,
      min(interval_ns) AS interval_ns,
      sum(received_bytes + sent_bytes) AS size_bytes
    FROM intervals
    JOIN {{ ref('sources.msprof.samples.host.hardware') }} AS hardware USING (capture_id)
    WHERE list_contains(list_transform(cards, LAMBDA listed: listed.netCardName), card)
    GROUP BY capture_id, device_id, first_ns, at_ns, network_gb_per_s
  )

{{ sampling.samples('working_cards', {
  'network_receive': 'received_bytes / interval_ns', 'network_send': 'sent_bytes / interval_ns',
}, 'card') }}
UNION ALL
{{ sampling.samples('traffic', {
  'network_traffic': 'size_bytes / interval_ns',
  'network_utilization': 'size_bytes / interval_ns / network_gb_per_s',
}) }}
