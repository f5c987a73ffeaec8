-- The sums of each core's best timeline, with what each instruction is.
-- Grain: one row per launch, core and kind of instruction.
-- Key: capture_id, launch_number, core_name, text_id.
-- Needs: sources.simulator.sums.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
SELECT
  kind.*, core_name, block_id, core, sub_block_id, is_chosen, is_logged, is_whole, is_cut,
  timed.cycles AS core_cycles, sums.execution_count, sums.cycles, held_cycles
FROM {{ ref('sources.simulator.sums') }} AS sums
JOIN {{ ref('sources.simulator.cores') }} AS timed USING (capture_id, timeline_id)
JOIN {{ ref('sources.simulator.kinds') }} AS kind USING ({{ instructions.LAUNCH }}, text_id)
SEMI JOIN {{ ref('core.launches') }} AS launch USING ({{ instructions.LAUNCH }})
