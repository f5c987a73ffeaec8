-- The PC samples in an A5's visualize_data.bin, which counts all cores together.
-- Into: core.pc_samples.
-- Needs: raw.code_chart_samples.
SELECT capture_id, launch_number, address, reason, sample_count
FROM {{ ref('raw.code_chart_samples') }} AS sampled
JOIN {{ ref('sources.kernel_code.launch_files') }} AS file USING (capture_id, file_id)
JOIN {{ ref('data.sample_reasons') }} AS known USING (state)
