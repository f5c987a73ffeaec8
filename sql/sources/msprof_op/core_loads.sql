-- The blocks of a 910B or an A5, added up by the core that ran them in the last pass.
-- Into: core.core_loads.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'sources/msprof_op/macros/terms.sql' as terms %}
WITH
  blocks AS (
    {{ terms.block_terms([
      'gm_read', 'gm_written', 'l2_hits', 'l2_requests', 'simt_instructions', 'simt_cycles',
      'cube_busy', 'vec_busy',
    ]) }}
  ),

  -- Blocks change cores between passes, so it takes one pass with all of them to tell which shared.
  placed AS (
    SELECT
      {{ blocks.BLOCK }}, chosen_blocks, physical_core_id, cycles, l2_hits,
      l2_requests, simt_instructions, simt_cycles, gm_read + gm_written AS moved_bytes,
      CASE core WHEN 'cube' THEN cube_busy ELSE vec_busy END AS arithmetic_cycles,
      CASE kernel_type WHEN 'mix' THEN (block_id, sub_block_id) END AS mix_block
    FROM blocks
    WHERE family <> '310P'
    WINDOW same_launch AS (PARTITION BY {{ blocks.LAUNCH }})
    QUALIFY kernel_type = 'mix' OR min(last_pass) OVER same_launch = max(last_pass) OVER same_launch
  )

SELECT
  {{ blocks.LAUNCH }},
  min(block_id) AS block_id,
  core,
  min(sub_block_id) AS sub_block_id,
  physical_core_id,
  {{ launches.is_chosen('chosen_blocks', 'min(block_id)') }} AS is_chosen,
  count(*) AS block_count,
  {{ blocks.total('cycles') }} AS cycles,
  {{ blocks.total('arithmetic_cycles') }} AS arithmetic_cycles,
  {{ blocks.total('moved_bytes') }} AS moved_bytes,
  {{ blocks.total('l2_hits') }} / nullif({{ blocks.total('l2_requests') }}, 0) AS l2_hit_ratio,
  {{ blocks.total('simt_instructions') }} AS simt_instruction_count,
  {{ blocks.total('simt_cycles') }} AS simt_cycles
FROM placed
GROUP BY {{ blocks.LAUNCH }}, chosen_blocks, core, physical_core_id, mix_block
