-- Where Python asked for each task. No id is shared with CANN, so that goes by time.
-- Into: core.task_requests.
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
WITH
  launches AS (
    {{ torch.launches() }}
  )

{{ torch.requested('launches') }}
