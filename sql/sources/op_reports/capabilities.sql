-- What the reports cannot show.
-- Into: core.capabilities.
SELECT DISTINCT capture_id, 'lacks_dump' AS capability FROM {{ ref('sources.op_reports.files') }}
