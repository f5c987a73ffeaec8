-- Where Python asked for each block. A kernel's workspace is allocated by the queue's thread.
-- Grain: one row per allocation.
-- Key: capture_id, event_index.
{% import 'macros/torch.sql' as torch %}
WITH
  allocations AS (
    SELECT capture_id, event_index, thread_id, at_ns
    FROM {{ ref('sources.torch_npu.memory.allocator_events') }}
    WHERE is_internal AND kind = {{ torch.ALLOCATE }}
  )

{{ torch.asked('allocations') }}
