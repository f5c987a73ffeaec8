{# The condition that keeps the rows of one run, in a view that has no `run` column. #}

{% macro has(run, column='capture_id') -%}
{{ column }} IN (SELECT capture_id FROM {{ ref('v1.captures') }} WHERE run = {{ run | literal }})
{%- endmacro %}

{# The parts of `time_breakdown`, which add up to its `duration_ns`. #}
{% set PARTS = [
  'compute_ns', 'overlapped_communication_ns', 'exposed_communication_ns', 'copy_ns', 'idle_ns'
] %}

{# A device as a chart names it. Several captures of one rank share its name. #}
{% macro worker() -%}
coalesce('rank ' || rank, 'device ' || device_id)
{%- endmacro %}

{# For each of the kernels that took the most time, its launch of median duration. #}
{% macro typical_launches(run, count) -%}
SELECT
      launch_key, kernel_name, sum(duration_ns) OVER same_kernel AS total_ns
    FROM {{ ref('v1.launches') }}
    WHERE {{ has(run) }}
    WINDOW same_kernel AS (PARTITION BY kernel_name)
    QUALIFY row_number() OVER (same_kernel ORDER BY duration_ns, launch_key)
      = (count(*) OVER same_kernel + 1) // 2
    ORDER BY total_ns DESC, kernel_name
    LIMIT {{ count }}
{%- endmacro %}
