-- The timings, cut to the chosen time. An op's bytes do not belong to a part of its transfer.
{% import 'commands/macros/choice.sql' as chosen %}
WITH
  cut AS (
    SELECT
      *,
      greatest(start_ns, from_ns) AS kept_start_ns,
      least(start_ns + duration_ns, until_ns) - kept_start_ns AS kept_ns,
      greatest(least(start_ns + coalesce(wait_ns, 0) - kept_start_ns, kept_ns), 0) AS kept_wait_ns,
      kept_ns - kept_wait_ns = duration_ns - coalesce(wait_ns, 0) AS keeps_transfer
    FROM {{ chosen.overlapping('derived.communication.timings') }} AS kept
  )

SELECT
  * EXCLUDE (reach_ns, from_ns, until_ns, kept_start_ns, kept_ns, kept_wait_ns, keeps_transfer)
  REPLACE (
    kept_start_ns AS start_ns,
    kept_ns AS duration_ns,
    CASE WHEN wait_ns IS NOT NULL THEN kept_wait_ns END AS wait_ns,
    CASE WHEN transfer_ns IS NOT NULL THEN kept_ns - kept_wait_ns END AS transfer_ns,
    CASE WHEN keeps_transfer THEN size_bytes END AS size_bytes,
    CASE WHEN keeps_transfer THEN moved_bytes END AS moved_bytes
  )
FROM cut
