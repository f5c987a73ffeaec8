-- What was collected.
-- Into: core.capabilities.
{% import 'sources/msprof/macros/codes.sql' as codes %}
SELECT capture_id, NULL::INTEGER AS device_id, 'timeline' AS capability
FROM {{ ref('core.captures') }}
UNION ALL
SELECT DISTINCT capture_id, NULL, 'calls'
FROM {{ ref('sources.msprof.host.call_names') }}
WHERE level = {{ codes.ACL_LEVEL }}
UNION ALL
SELECT capture_id, device_id, 'frequency'
FROM {{ ref('sources.msprof.samples.logged_readings') }} AS reading
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
WHERE series = 'core_frequency' AND rated_mhz > 0
GROUP BY capture_id, device_id
HAVING min(value) > 0
UNION ALL
SELECT DISTINCT capture_id, device_id, 'pipes'
FROM {{ ref('sources.msprof.counters.metric_plans') }} AS plan
JOIN {{ ref('core.coverage') }} AS coverage USING (capture_id, device_id)
WHERE pipe = 'mte2' AND is_available AND measure = 'kernels_with_counters' AND found_count > 0
