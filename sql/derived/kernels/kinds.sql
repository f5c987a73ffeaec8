-- What each kind of kernel does, as far as its op's type and its shapes say.
-- Grain: one row per kind of kernel.
-- Key: capture_id, task_kind_id.
-- Storage: stored.
-- Needs: core.task_kinds.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/patterns.sql' as patterns %}
{% import 'macros/shapes.sql' as shapes %}
{# Speculative decoding checks a few tokens of each request at once. #}
{% set DRAFT_TOKENS = 8 %}
WITH
  -- At level 0 there is only a name, such as `aclnnMul_MulAiCore_Mul`, which ends in the type.
  kernels AS MATERIALIZED (
    SELECT
      capture_id, task_kind_id, input_shapes, input_data_types, role = 'compute' AS computes,
      {{ columns.op('op_type', "regexp_replace(op_name, '^aclnn.*_', '')") }} AS op_type
    FROM {{ ref('core.task_kinds') }}
    WHERE is_kernel
  ),

  types AS (
    SELECT
      op_type,
      {{ patterns.first_match(table('op_classes'), 'op_class', 'op_type') }} AS op_class,
      regexp_matches(op_type, 'Grad(V\d)?$|Backward|Backprop|_bwd_|AttnBwd') AS is_backward
    FROM (SELECT DISTINCT op_type FROM kernels)
  ),

  classified AS MATERIALIZED (
    FROM kernels JOIN types USING (op_type)
    LEFT JOIN {{ ref('data.op_classes') }} AS class USING (op_class)
  ),

  attention_inputs AS (
    SELECT
      capture_id, task_kind_id, phase,
      {{ shapes.parsed('input_shapes') }} AS inputs,
      string_split(input_data_types, ';') AS data_types
    FROM classified
    WHERE phase IS NOT NULL
  ),

  -- The table of a paged cache's blocks has a row for each request.
  queries AS (
    SELECT
      *,
      inputs[1] AS query,
      [
        inputs[place] FOR place IN range(4, len(inputs) + 1)
        IF len(inputs[place]) = 2 AND data_types[place] = 'INT32'
      ][1][1] AS request_count,
      CASE
        WHEN len(inputs[2]) IS NULL OR len(query) < 2 THEN NULL
        WHEN len(query) = 4 AND 1 IN (query[2], query[3]) THEN 1
        WHEN len(query) = 4 THEN least(query[2], query[3])
        WHEN len(query) = 3 AND query[3] > {{ shapes.HEAD_SIZE }} THEN query[2]
        ELSE query[1] / coalesce(nullif(request_count, 0), 1)
      END AS request_tokens
    FROM attention_inputs
  ),

  phases AS (
    SELECT
      capture_id,
      task_kind_id,
      CASE
        WHEN phase <> 'either' AND request_count IS NULL THEN phase
        WHEN request_tokens <= 1 THEN 'decode'
        WHEN request_tokens > {{ DRAFT_TOKENS }} THEN 'prefill'
        WHEN phase <> 'either' THEN phase
      END AS phase
    FROM queries
  )

SELECT
  capture_id,
  task_kind_id,
  op_type,
  -- Stands for the type where kernels are sorted.
  (hash(op_type) >> 33)::INTEGER AS op_code,
  computes,
  -- Its row in data/op_classes.csv, if the op is one of the vendor's that opprof knows.
  op_class,
  family,
  -- The kind of collective that runs inside it.
  fused_kind,
  is_backward,
  ends_with(op_class, 'grouped_product') IS TRUE AS is_expert,
  -- The phase of serving that it shows.
  phases.phase
FROM classified
LEFT JOIN phases USING (capture_id, task_kind_id)
