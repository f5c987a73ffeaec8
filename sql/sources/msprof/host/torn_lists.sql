-- The lists of tensors that a loss can have cut: one that fills its record, and the one after it.
-- Grain: one row per list.
-- Key: capture_id, thread_id, tick, op_name_hash.
-- Needs: sources.msprof.quality.losses.
{% import 'sources/msprof/macros/losses.sql' as losses %}
{% for side, is_torn in ('>', 'record.count = 5'), ('<=', 'true') %}
{{ 'UNION\n' if not loop.first -}}
SELECT record.capture_id, record.thread_id, record.tick, record.op_name_hash
FROM {{ losses.of(['tensor_info']) }} AS loss
ASOF JOIN {{ losses.only_with(ref('raw.tensor_info'), ['tensor_info']) }} AS record
  ON loss.capture_id = record.capture_id AND loss.stream_offset {{ side }} record.stream_offset
WHERE {{ is_torn }}
{% endfor %}
