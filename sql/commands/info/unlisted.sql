-- The captures whose files do not list the kernels.
SELECT capture_id
FROM {{ ref('core.capabilities') }}
WHERE capture_id IN ({{ ids }}) AND capability = 'lacks_kernels'
