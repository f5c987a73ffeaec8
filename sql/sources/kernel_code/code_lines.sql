-- Each launch's lines. Many launches share a binary, so they are not stored for each.
-- Into: core.code_lines.
-- Storage: view.
SELECT capture_id, launch_number, base_address + address AS address, path, line, is_innermost
FROM {{ ref('sources.kernel_code.file_lines') }} AS lined
JOIN {{ ref('sources.kernel_code.line_files') }} AS file USING (capture_id, file_id)
