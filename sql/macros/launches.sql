{# Kernels that were measured alone, whatever they were read from. #}

{# As system captures name it. #}
{% macro kernel_name(name) -%}
regexp_replace({{ name }}, '_mix_ai[cv]$', '')
{%- endmacro %}

{# A mangled symbol is `_Z`, a length and the name. #}
{% macro unmangled(symbol) -%}
coalesce(
    left(
      regexp_extract({{ symbol }}, '^_Z\d{1,4}(.*)', 1),
      TRY_CAST(regexp_extract({{ symbol }}, '^_Z(\d{1,4})', 1) AS INTEGER)
    ),
    {{ symbol }}
  )
{%- endmacro %}

{# Whether `--kernel-name` leaves the launch in. #}
{% macro is_wanted(name, patterns) -%}
(
        {{ patterns }} IS NULL
        OR regexp_matches({{ name }}, '^(' || replace({{ patterns }}, '*', '.*') || ')')
      )
{%- endmacro %}

{# Whether `--core-id` leaves the block in. #}
{% macro is_chosen(chosen_blocks, block_id) -%}
coalesce(list_contains({{ chosen_blocks }}, {{ block_id }}), true)
{%- endmacro %}

{# The row of `data.socs` for each `soc_version` of `launches`. #}
{% macro socs(launches, known_socs) -%}
SELECT soc_version, soc.* EXCLUDE (position, pattern, family)
    FROM (SELECT DISTINCT soc_version FROM {{ launches }}) AS named
    JOIN {{ known_socs }} AS soc ON regexp_full_match(soc_version, soc.pattern, 'i')
    QUALIFY row_number() OVER (PARTITION BY soc_version ORDER BY soc.position) = 1
{%- endmacro %}

{# The options of `load` that apply without a device's dump, for each row of `captures`. #}
{% macro options(captures) -%}
SELECT
      capture_id,
      options ->> 'kernel_name' AS wanted_names,
      options ->> 'soc_version' AS soc_version,
      (options ->> 'core_mhz')::DOUBLE AS given_mhz,
      (options ->> 'cores')::INTEGER AS cores,
      json_extract(options, 'core_id')::INTEGER[] AS chosen_blocks
    FROM {{ captures }}
{%- endmacro %}
