-- Divides what an experiment's name and labels say into its version and the problem that it solves.
-- A word that is not known to name a version counts for the problem, so doubt keeps rows apart.
-- Grain: one row per experiment.
-- Key: capture_id.
-- Scope: run.
{% macro words(role) -%}
{{ table('name_words') | selectattr('role', 'eq', role) | map(attribute='pattern') | join('|') }}
{%- endmacro %}
{# `version_3` is one word. #}
{% macro split(text) -%}
regexp_extract_all(
        regexp_replace(
          lower({{ text }}), '(^|[-_ ,+])({{ words('numbered') }})[-_=]?(\d)', '\1\2\3', 'g'
        ),
        '[^-_ ,+=/]+'
      )
{%- endmacro %}
WITH
  names AS MATERIALIZED (
    FROM {{ ref('derived.experiments.names') }}
  ),

  labels AS (
    SELECT
      capture_id, key, value,
      regexp_matches(lower(key), '(^|[-_.])({{ words('version_key') }})($|[-_.])') AS is_version,
      {{ split('value') }} AS value_words
    FROM {{ ref('core.labels') }}
  ),

  labelled AS (
    SELECT
      capture_id,
      string_agg(key || '=' || value, ', ' ORDER BY key) AS labels,
      string_agg(key || '=' || value, ', ' ORDER BY key) FILTER (NOT is_version) AS problem_labels,
      string_agg(value, ' ' ORDER BY key) FILTER (is_version) AS version_labels,
      flatten(list(value_words) FILTER (is_version)) AS version_words
    FROM labels
    GROUP BY capture_id
  ),

  -- A capture that was renamed can have the words in its own name.
  folders AS (
    SELECT
      capture_id, run,
      string_split(coalesce(nullif(folder, ''), regexp_replace(
        own_name, '^(OP)?PROF_(\d+_)?(\d{14}.*)?|(_\d{14,17})?_ascend_(pt|ms)$', '', 'g'
      )), '/') AS parts,
      generate_subscripts(parts, 1) AS depth
    FROM names
  ),

  words AS (
    SELECT
      capture_id, run, depth,
      {{ split('parts[depth]') }} AS listed,
      generate_subscripts(listed, 1) AS place
    FROM folders
  ),

  known AS (
    SELECT
      capture_id, run, depth, place,
      listed[place] AS word,
      CASE
        WHEN regexp_full_match(word, '({{ words('numbered') }})\d[\d.]*[a-z]?')
          AND NOT regexp_full_match(word, '{{ words('size') }}') THEN 'numbered'
        WHEN word IN version_words THEN 'version'
        WHEN regexp_full_match(word, '{{ words('size') }}') THEN 'size'
        WHEN regexp_extract(word, '\d+$') IN version_words THEN 'version'
        WHEN regexp_full_match(word, '{{ words('version') }}') THEN 'version'
      END AS role
    FROM words
    LEFT JOIN labelled USING (capture_id)
  ),

  -- As in `v2_double_buffer`.
  remarks AS (
    SELECT
      *,
      arg_max(word, place) FILTER (role = 'numbered') OVER (
        PARTITION BY capture_id, depth ORDER BY place
      ) AS remarked
    FROM known
  ),

  -- With `v2_llama` beside `v2_qwen`, those words do not describe the version.
  plain_remarks AS (
    SELECT run, remarked, true AS is_remark
    FROM (
      SELECT run, remarked, string_agg(word, ' ' ORDER BY depth, place) AS remark
      FROM remarks
      WHERE role IS NULL
      GROUP BY run, remarked, capture_id
    )
    GROUP BY run, remarked
    HAVING min(remark) = max(remark)
  ),

  worded AS (
    SELECT
      capture_id,
      string_agg(word, ' ' ORDER BY depth, place) FILTER (is_version) AS version,
      string_agg(word, ' ' ORDER BY depth, place) FILTER (NOT is_version) AS problem
    FROM (
      SELECT
        *,
        -- A number in a remark is most often a size, as in `v2_tokens4096`.
        regexp_full_match(word, '\D+|{{ words('setting') }}') AS can_be_remark,
        coalesce(role <> 'size', is_remark AND can_be_remark, false) AS is_version
      FROM remarks
      LEFT JOIN plain_remarks USING (run, remarked)
    )
    GROUP BY capture_id
  )

SELECT
  names.* EXCLUDE (folder, own_name),
  labels,
  problem,
  problem_labels,
  concat_ws(' ', version_labels, version) AS version,
  version_labels IS NOT NULL AS has_version_label
FROM names
LEFT JOIN labelled USING (capture_id)
LEFT JOIN worded USING (capture_id)
