-- The signs of how much work an experiment does. Each is unknown unless all its kernels show it.
-- Grain: one row per experiment that has a kernel.
-- Key: capture_id.
-- Scope: run.
{% import 'macros/shapes.sql' as shapes %}
WITH
  kernels AS MATERIALIZED (
    SELECT
      capture_id, kernel_id, first_place, calls_per_iteration,
      call_count / sum(call_count) OVER same_capture AS call_share,
      count(*) OVER same_capture AS kernel_count,
      first_place < max(first_place) OVER same_capture AS is_followed
    FROM {{ ref('derived.experiments.kernels') }}
    WINDOW same_capture AS (PARTITION BY capture_id)
  ),

  means AS (
    SELECT
      capture_id, quantity,
      sum(call_share * amount) AS amount,
      sum(call_share * block_count) AS block_count
    FROM kernels
    JOIN {{ ref('derived.experiments.counts') }} AS counted USING (capture_id, kernel_id)
    GROUP BY capture_id, quantity, kernel_count
    HAVING count(*) = kernel_count
  ),

  counts AS (
    SELECT
      capture_id,
      list({'quantity': quantity, 'amount': amount, 'block_count': block_count}) AS call_means
    FROM means
    GROUP BY capture_id
  ),

  tensors AS (
    SELECT
      kernels.*, role, ({{ shapes.parsed('shape') }})[1] AS dimensions,
      {{ shapes.elements('dimensions') }} AS element_count
    FROM kernels
    JOIN {{ ref('core.tensors') }} AS tensor
      ON kernels.capture_id = tensor.capture_id AND kernel_id = task_kind_id
    WHERE shape <> ''
  ),

  -- What has the size of an earlier kernel's result may be that, and vanish when they are fused.
  traced AS (
    SELECT
      *,
      min(first_place) FILTER (role = 'output') OVER (PARTITION BY capture_id, element_count)
        < first_place AS is_passed_on
    FROM tensors
  ),

  -- A result is passed on at least once. Other inputs of its size may come from outside.
  passed AS (
    SELECT capture_id, sum(elements) AS passed_elements
    FROM (
      SELECT
        capture_id,
        element_count * least(
          sum(calls_per_iteration) FILTER (role = 'input' AND is_passed_on),
          sum(calls_per_iteration) FILTER (role = 'output' AND is_followed)
        ) AS elements
      FROM traced
      GROUP BY capture_id, element_count
      HAVING bool_or(role = 'input' AND is_passed_on)
    )
    GROUP BY capture_id
  ),

  kernel_inputs AS (
    SELECT
      capture_id, kernel_count,
      count(*) AS input_count,
      sum(element_count) FILTER (is_passed_on IS NOT TRUE) AS given_elements,
      sum(element_count * calls_per_iteration) AS elements
    FROM traced
    WHERE role = 'input'
    GROUP BY capture_id, kernel_count, kernel_id
    HAVING count(element_count) = count(*)
  ),

  inputs AS (
    SELECT
      capture_id,
      CASE WHEN kernel_count = 1 THEN max(input_count) END AS lone_input_count,
      max(given_elements) AS least_elements,
      CASE WHEN count(*) = kernel_count THEN sum(elements) END AS all_elements
    FROM kernel_inputs
    GROUP BY capture_id, kernel_count
  )

SELECT
  capture_id,
  -- The counts of its average call.
  call_means,
  lone_input_count,
  -- The inputs of its problem have between these many elements.
  least_elements,
  all_elements - coalesce(passed_elements, 0) AS most_elements
FROM (SELECT DISTINCT capture_id FROM kernels) AS experiment
LEFT JOIN counts USING (capture_id)
LEFT JOIN inputs USING (capture_id)
LEFT JOIN passed USING (capture_id)
