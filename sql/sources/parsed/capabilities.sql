-- What the files have.
-- Into: core.capabilities.
SELECT DISTINCT capture_id, NULL::INTEGER AS device_id, 'timeline' AS capability
FROM {{ ref('sources.parsed.files') }}
WHERE is_alone
UNION ALL
SELECT DISTINCT capture_id, NULL, 'calls'
FROM {{ ref('sources.parsed.merging.call_kinds') }}
WHERE lower(level) = 'acl'
UNION ALL
SELECT capture_id, NULL, 'framework'
FROM {{ ref('sources.parsed.merging.profiles') }} AS profile
ANTI JOIN {{ ref('raw.torch_metadata') }} AS recorded USING (capture_id)
WHERE framework_pid IS NOT NULL
UNION ALL
SELECT capture_id, device_id, 'frequency'
FROM {{ ref('sources.parsed.merging.samples') }}
WHERE series = 'core_frequency'
GROUP BY capture_id, device_id
HAVING min(value) > 0
UNION ALL
SELECT DISTINCT capture_id, device_id, 'pipes'
FROM {{ ref('core.pipe_loads') }} AS load
SEMI JOIN {{ ref('sources.parsed.counters.names') }} AS names USING (capture_id)
WHERE pipe = 'mte2'
