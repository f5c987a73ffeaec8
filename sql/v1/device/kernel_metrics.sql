-- The AI Core metrics of each kernel, calculated from hardware counters. The available metrics
-- depend on the metric group that was collected (`devices.metric_group`). Only the kinds of core
-- that the kernel used have rows.
-- Grain: one row per metric of a kernel's execution on one kind of core.
-- Key: task_key, core, metric.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('metrics') }},
  -- The execution of the kernel; joins `kernels`.
  {{ columns.key('task', 'metrics', 'task_index') }} AS task_key,
  {{ columns.device('metrics') }},
  -- The operator name.
  op.op_name AS name,
  -- The operator type.
  op.op_type,
  -- The kind of core: `cube` or `vector`, or `core` on a chip that has only one kind. It is `all`
  -- for the metrics of the L2 cache, the TLB and page faults.
  metrics.core,
  -- The name of the metric, such as `core_time`, `total_cycles`, `mac_ratio` or `mte2_time`. In a
  -- custom metric group, the name is `r` followed by the hexadecimal id of the event.
  metrics.metric,
  -- The value of the metric, calculated at the actual frequency of the cores. A time is NULL if the
  -- number of blocks is unknown. All values are NULL if a counter overflowed or has an impossible
  -- value.
  metrics.value,
  -- The unit of `value`: `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
  metrics.unit
FROM {{ ref('core.metrics') }} AS metrics
JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
