-- How busy each pipe was over all of a launch's blocks. Times give that, and not ratios, which for
-- a mix kernel are over the whole launch.
-- Into: core.pipe_loads.
-- Needs: raw.op_report_cells.
{% import 'macros/launches.sql' as launches %}
WITH
  pipes AS (
    SELECT
      capture_id, launch_number, core, cycles,
      replace(metric, '_time', '') AS pipe,
      round(cycles * value / nullif(time_ns, 0)) AS busy_cycles
    FROM {{ ref('sources.op_reports.measures') }} AS measure
    JOIN {{ ref('sources.op_reports.blocks') }} AS block
      USING (capture_id, launch_number, block_id, core, sub_block_id)
    WHERE regexp_full_match(metric, '(cube|vec|scalar|mte[123]|fixpipe)_time')
  )

{{ launches.pipe_loads('pipes') }}
