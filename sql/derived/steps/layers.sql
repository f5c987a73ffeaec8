-- Where each layer of a step begins, from the repeating sequence of its kernels. Layers count from
-- 0 in each pass through the model, and down in the backward pass. A row without a layer ends the
-- last one.
-- Grain: one row per layer of a pass, and one for the end of the pass.
-- Key: capture_id, device_id, step_index, start_ns.
{% import 'macros/layers.sql' as layers %}
{{ layers.of(ref('core.devices')) }}
