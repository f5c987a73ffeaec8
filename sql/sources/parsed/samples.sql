-- The series. A rate is the mean since the sample before. The vendor repeats a setting that has not
-- changed.
-- Into: core.samples.
-- Needs: sources.parsed.merging.samples.
{% macro of_shape(shape) -%}
{{ table('series') | selectattr('shape', 'eq', shape) | map(attribute='series') | list }}
{%- endmacro %}
WITH
  samples AS NOT MATERIALIZED (
    SELECT capture_id, device_id, series, component, at_ns, value, row_index AS position
    FROM {{ ref('sources.parsed.merging.samples') }}
  )

SELECT *, NULL AS interval_ns FROM samples WHERE series IN {{ of_shape('level') }}
UNION ALL
SELECT *, CASE WHEN series IN {{ of_shape('rate') }} THEN at_ns - lag(at_ns) OVER in_order END
FROM samples
WHERE series NOT IN {{ of_shape('level') }}
WINDOW in_order AS (PARTITION BY capture_id, device_id, series, component ORDER BY at_ns, position)
QUALIFY series IN {{ of_shape('rate') }} OR value IS DISTINCT FROM lag(value) OVER in_order
