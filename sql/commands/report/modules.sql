-- The kernels' time by module, over all devices and all instances of a class, if any has a module.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  modules AS (
    SELECT
      regexp_replace(module, '_\d+(/|$)', '\1', 'g') AS module,
      sum(execution_count)::BIGINT AS execution_count,
      sum(kernel_ns)::BIGINT AS total_ns,
      sum(flops) AS flops
    FROM {{ ref('v1.efficiency.module_efficiency') }}
    WHERE {{ this.has_device() }}
    GROUP BY ALL
  )

SELECT *, total_ns / nullif(sum(total_ns) OVER (), 0) AS kernel_ratio
FROM modules
QUALIFY count(module) OVER () > 0
ORDER BY total_ns DESC, module
LIMIT {{ top }}
