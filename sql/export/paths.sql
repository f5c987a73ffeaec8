-- Whether the traces have critical paths to show.
-- Grain: one row.
-- Key: none.
{% set OF_RUN = 'true' if run is none else 'run = ' ~ run | literal %}
SELECT
  bool_and(is_replayed) IS NOT FALSE AS are_current,
  (SELECT count(*) FROM {{ ref('derived.critical_path.paths') }} WHERE {{ OF_RUN }}) AS path_count
FROM {{ ref('derived.critical_path.jobs') }}
WHERE {{ OF_RUN }}
