-- Each series from the best file that has it. The framework counts only the devices that it can
-- see, so its numbers need not be CANN's.
-- Grain: one row per sample of a series.
-- Key: none.
-- Storage: temporary.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  samples AS (
    {{ parsed.best_of(
      ['sqlite.samples', 'sqlite.listed_samples', 'trace.samples', 'tables.samples'], ['series']
    ) }}
  )

SELECT
  samples.* EXCLUDE (is_on_host) REPLACE (
    CASE WHEN is_on_host IS NOT TRUE THEN coalesce(only_device_id, device_id, usual_device_id) END
      AS device_id
  )
FROM samples
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
WHERE starts_with(series, 'torch') OR is_alone
