{# What the queries of one job share. Import it with the context, which has the `run`, its `job` if
   it has several, the chosen `ranks`, and `only_capture` if one was chosen. #}
{% import 'macros/columns.sql' as columns %}
{% import 'macros/ranges.sql' as ranges %}

{% macro chosen_ranks(what) -%}
SELECT {{ what }} FROM {{ ref('derived.devices') }} AS device
  WHERE {{ ranges.is_within('rank', ranks) }}
{%- endmacro %}

{# The condition that keeps the rows of the job's captures. #}
{% macro has() -%}
capture_id IN (
  {% if only_capture | default(none) %}
  {{ only_capture }}
  {% elif job %}
  SELECT capture_id FROM {{ ref('v1.capture.capture_jobs') }}
  WHERE run = {{ run | literal }} AND job_number = {{ job }}
  {% else %}
  SELECT capture_id FROM {{ ref('core.captures') }} WHERE run = {{ run | literal }}
  {% endif %}
){{ ' AND capture_id IN (' ~ chosen_ranks('capture_id') ~ ')' if ranks }}
{%- endmacro %}

{# The same, for rows of devices. A capture can hold several ranks. #}
{% macro has_device() -%}
{{ has() }}
{%- if ranks %} AND coalesce(capture_id + device_id IN (
  {{ chosen_ranks('capture_id + device_id') }}
), true){% endif %}
{%- endmacro %}

{# The parts of `time_breakdown`, which add up to its `duration_ns` as far as they are known. #}
{% set PARTS = [
  'compute_ns', 'overlapped_communication_ns', 'exposed_communication_ns', 'copy_ns', 'idle_ns'
] %}

{# The columns of derived.totals.device_causes. #}
{% set CAUSES = table('causes') | map(attribute='cause') | list %}

{# A device as a chart names it. `workers` is a row of derived.jobs.workers, if it has one. #}
{% macro worker(workers, device_id) -%}
coalesce({{ workers }}.worker, 'device ' || {{ device_id }})
{%- endmacro %}

{# Without the columns that views have too. #}
{% macro workers() -%}
(
  SELECT capture_id, device_key, worker_id, worker, replica_number, repeat_number
  FROM {{ ref('derived.jobs.workers') }}
)
{%- endmacro %}

{# For each of the kernels that took the most time, its launch of median duration. #}
{% macro typical_launches(count) -%}
SELECT
      capture_id, launch_number, kernel_name,
      {{ columns.key('launch', 'launch', 'launch_number') }} AS launch_key,
      sum(duration_ns) OVER same_kernel AS total_ns
    FROM {{ ref('core.launches') }} AS launch
    WHERE {{ has() }}
    WINDOW same_kernel AS (PARTITION BY kernel_name)
    QUALIFY row_number() OVER (same_kernel ORDER BY duration_ns, capture_id, launch_number)
      = (count(*) OVER same_kernel + 1) // 2
    ORDER BY total_ns DESC, kernel_name
    LIMIT {{ count }}
{%- endmacro %}
