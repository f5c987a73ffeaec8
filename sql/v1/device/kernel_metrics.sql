-- What the hardware counted while a kernel ran. Which metrics there are depends on the group that
-- was collected (`devices.metric_group`). Only the kinds of core that the kernel used have rows.
-- Grain: one row per metric of a kernel's execution on one kind of core.
-- Key: task_key, core, metric.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('metrics') }},
  -- The kernel's execution; joins `kernels`.
  {{ columns.key('task', 'metrics', 'task_index') }} AS task_key,
  {{ columns.device('metrics') }},
  -- The op's name.
  op.op_name AS name,
  -- The op's type.
  op.op_type,
  -- The kind of core: `cube` or `vector`; `core` on a chip with one kind; `all` for the L2 cache,
  -- the TLB and page faults.
  metrics.core,
  -- The metric, such as `core_time`, `total_cycles`, `mac_ratio` or `mte2_time`. The event of a
  -- custom group is `r` and its hexadecimal id.
  metrics.metric,
  -- Its value, at the frequency that the cores really had. Times are NULL without a block count,
  -- and all are if a counter overflowed or is impossible.
  metrics.value,
  -- `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
  metrics.unit
FROM {{ ref('core.metrics') }} AS metrics
JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
