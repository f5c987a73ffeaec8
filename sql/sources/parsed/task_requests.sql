-- Where Python asked for each task: by the time of its launch, or else as an arrow shows it.
-- Into: core.task_requests.
-- Replaces: sources.torch_npu.task_requests.
-- Needs: core.ranges or core.queue_spans.
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
WITH
  launches AS (
    {{ torch.launches() }}
  )

{{ torch.requested('launches') }}
UNION ALL
SELECT capture_id, task_index, request_thread_id, request_ns
FROM {{ ref('sources.parsed.merging.launched_tasks') }}
WHERE request_ns IS NOT NULL AND NOT is_launched AND model_id IS NULL
