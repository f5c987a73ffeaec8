{# The series of the queues that feed a device, from rows of core.queue_readings. #}
{% macro size_samples(readings) -%}
SELECT
  capture_id, device_id, at_ns, reading_index AS position, item_count AS value,
  CASE WHEN is_wait THEN 'input_queue_size' ELSE 'pipeline_buffer_size' END AS series,
  CASE WHEN NOT is_wait THEN name END AS component
FROM {{ readings }}
WHERE at_ns IS NOT NULL
{%- endmacro %}
