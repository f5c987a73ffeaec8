-- The lines of source in visualize_data.bin.
-- Into: core.line_texts.
-- Needs: raw.code_texts.
SELECT capture_id, launch_number, path, line, text
FROM {{ ref('raw.code_texts') }} AS source
JOIN {{ ref('sources.kernel_code.launch_files') }} AS file USING (capture_id, file_id)
