-- What all of the job's captures have or lack, which decides what advice applies.
{% import 'commands/macros/job.sql' as this with context %}
SELECT capability
FROM {{ ref('core.capabilities') }}
WHERE {{ this.has() }}
GROUP BY capability
HAVING count(DISTINCT capture_id) = (
  SELECT count(*) FROM {{ ref('core.captures') }} WHERE {{ this.has() }}
)
