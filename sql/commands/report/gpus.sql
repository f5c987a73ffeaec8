-- A row if all of the job's captures are of GPUs, to which no advice about msprof applies.
{% import 'commands/macros/job.sql' as this with context %}
SELECT count(*) AS capture_count
FROM {{ ref('core.captures') }} AS capture
LEFT JOIN (FROM {{ ref('core.capabilities') }} WHERE capability = 'gpu') AS gpu USING (capture_id)
WHERE {{ this.has() }}
HAVING count(capability) = count(*)
