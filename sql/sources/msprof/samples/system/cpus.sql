-- What the CPUs of the host or of a device did, each alone and by kind.
-- Into: core.samples.
-- Needs: sources.msprof.samples.lines(kind=cpu).
{% import 'sources/msprof/macros/sampling.sql' as sampling %}
{% set STATES = [
  'in_user', 'in_nice', 'in_system', 'in_idle', 'in_io_wait', 'in_irq', 'in_soft_irq', 'in_steal',
] %}
WITH
  records AS (
    {{ sampling.lines(['SystemCpuUsage', 'host_sys_cpu'], 'cpu', ['cpu'] + STATES, ['cpu']) }}
      AND cpu <> '' AND at_ns IS NOT NULL
  ),

  intervals AS MATERIALIZED (
    SELECT
      capture_id, device_id, first_ns, at_ns, cpu,
      {% for state in STATES %}
      {{ sampling.growth('records.' ~ state, 'cpu') }} AS {{ state }},
      {% endfor %}
      {{ sampling.interval('cpu') }}
    FROM records
  ),

  device_cpus AS (
    {% for kind, key in (('ctrlcpu', 'ctrl_cpu'), ('aicpu', 'ai_cpu')) %}
    {{ 'UNION ALL' if not loop.first }}
    SELECT
      capture_id, device_id, '{{ kind }}' AS kind,
      unnest(string_split(info ->> '$.DeviceInfo[0].{{ key }}', ',')) AS cpu
    FROM {{ ref('raw.folder_metadata') }}
    {% endfor %}
  ),

  kinds AS (
    SELECT
      capture_id, device_id, first_ns, at_ns,
      CASE WHEN device_id IS NULL THEN 'host' ELSE kind END AS cpu_kind,
      min(interval_ns) AS interval_ns,
      {% for state in STATES %}
      sum({{ state }}) AS {{ state }},
      {% endfor %}
      sum({{ STATES | join(' + ') }}) AS ticks
    FROM intervals
    LEFT JOIN device_cpus USING (capture_id, device_id, cpu)
    WHERE cpu_kind IS NOT NULL AND {{ STATES | join(' + ') }} IS NOT NULL
    GROUP BY capture_id, device_id, first_ns, at_ns, cpu_kind
  )

{{ sampling.samples(
  'intervals', {'cpu_busy': '1 - (in_idle + in_io_wait) / (%s)' % STATES | join(' + ')}, 'cpu'
) }}
UNION ALL
{{ sampling.samples('kinds', {
  'cpu_user': 'in_user / ticks',
  'cpu_system': 'in_system / ticks',
  'cpu_io_wait': 'in_io_wait / ticks',
  'cpu_irq': 'in_irq / ticks',
  'cpu_soft_irq': 'in_soft_irq / ticks',
  'cpu_idle': 'in_idle / ticks',
}, 'cpu_kind') }}
