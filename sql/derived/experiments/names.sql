-- Names each experiment by the folders of its path that the others of its run do not share. The
-- profiler's own name is added only where those do not tell it from another.
-- Grain: one row per experiment.
-- Key: capture_id.
-- Scope: run.
{% import 'macros/folders.sql' as folders %}
{# How many items all lists begin with. The least and the greatest list differ the soonest. #}
{% macro shared_count(lists) -%}
list_position(
        [
          coalesce(least_{{ lists }}[n] = greatest_{{ lists }}[n], false)
          FOR n IN range(1, len(least_{{ lists }}) + 2)
        ],
        false
      ) - 1
{%- endmacro %}
WITH
  paths AS (
    SELECT
      member.*,
      capture.name AS own_name,
      {{ folders.chosen(folders.parts('path')) }} AS folders,
      -- What lies far above the path that was loaded can be somebody's home.
      greatest(len({{ folders.chosen(folders.parts('relative_path')) }}) + 1, 3) AS most_folders
    FROM {{ ref('derived.experiments.members') }} AS member
    JOIN {{ ref('core.captures') }} AS capture USING (run, capture_id)
  ),

  bounded AS (
    SELECT
      *,
      min(folders) OVER same_run AS least_heads,
      max(folders) OVER same_run AS greatest_heads,
      min(list_reverse(folders)) OVER same_run AS least_tails,
      max(list_reverse(folders)) OVER same_run AS greatest_tails
    FROM paths
    WINDOW same_run AS (PARTITION BY run)
  ),

  trimmed AS (
    SELECT
      capture_id, run, job_number, has_timeline, trial_id, own_name,
      {{ shared_count('heads') }} AS head_count,
      len(folders) - ({{ shared_count('tails') }}) AS last_place,
      coalesce(array_to_string(
        folders[greatest(head_count, last_place - most_folders) + 1:last_place], '/'
      ), '') AS folder
    FROM bounded
  ),

  named AS (
    SELECT
      * EXCLUDE (head_count, last_place),
      CASE
        WHEN folder = '' THEN own_name
        WHEN count(*) OVER (PARTITION BY run, folder) > 1 THEN folder || '/' || own_name
        ELSE folder
      END AS short_name
    FROM trimmed
  )

SELECT
  * EXCLUDE (short_name),
  short_name || CASE
    WHEN count(*) OVER (PARTITION BY run, short_name) > 1 THEN ' ' || capture_id ELSE ''
  END AS name,
  -- With numbers by their value, so that b2 comes before b10.
  row_number() OVER (
    PARTITION BY run
    ORDER BY
      [
        CASE WHEN regexp_matches(piece, '^\d') THEN lpad(piece, 24, '0') ELSE piece END
        FOR piece IN regexp_extract_all(lower(short_name), '\d+|\D')
      ],
      short_name, capture_id
  ) AS position
FROM named
