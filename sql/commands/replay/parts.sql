-- The parts of the paths that the walk put into the table `walked`, with what each was.
SELECT
  capture_id, device_id, path_id, position,
  {{ table('path_causes') | map(attribute='cause') | list }}[cause_number + 1] AS cause,
  op, task_index, stream_id, thread_id,
  end_ns - before_ns - duration_ns AS start_ns,
  offset_ns, duration_ns,
  CASE WHEN is_work THEN work_id END AS work_id
FROM {{ ref('commands.graph.nodes') }} AS node
JOIN {{ walked }} AS part USING (node_id)
JOIN {{ ref('commands.graph.devices') }} AS device USING (device_key)
