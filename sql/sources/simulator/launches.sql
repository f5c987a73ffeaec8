-- The simulated launches that `--kernel-name` leaves.
-- Into: core.launches.
-- Needs: raw.simulator_launches.
{% import 'macros/code.sql' as code %}
{% import 'macros/columns.sql' as columns %}
{% import 'macros/launches.sql' as launches %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  cores AS (
    SELECT
      {{ instructions.LAUNCH }}, core_name, first_tick, last_tick, is_whole, is_cut,
      greatest(execution_count, stated_count) AS execution_count,
      coalesce(entry_address, lowest_address) AS entry_address,
      {{ code.core('core_name') }} AS core
    FROM {{ ref('sources.simulator.cores') }} AS timed
    FULL JOIN (
      SELECT
        {{ instructions.LAUNCH }}, core_name,
        min(address) AS lowest_address, sum(execution_count) AS stated_count
      FROM {{ ref('sources.simulator.stated_instructions') }}
      GROUP BY ALL
    ) AS stated USING ({{ instructions.LAUNCH }}, core_name)
  ),

  shapes AS (
    SELECT
      {{ instructions.LAUNCH }},
      CASE
        WHEN bool_or(core = 'cube') AND bool_or(core = 'vector') THEN 'mix'
        ELSE replace(min(core), 'core', 'AiCore')
      END AS kernel_type,
      CASE WHEN bool_and(is_whole IS TRUE) THEN max(last_tick) - min(first_tick) END AS span_cycles,
      coalesce(2 * max(execution_count) FILTER (NOT is_cut), 0) < max(execution_count)
        AS lacks_busiest_cores,
      arg_min(entry_address, (core, entry_address)) AS entry_address,
      min(core) AS entry_core
    FROM cores
    GROUP BY ALL
  ),

  functions AS (
    SELECT
      capture_id, launch_path AS path, address, name AS function_symbol,
      count(DISTINCT {{ launches.kernel_name('name') }}) OVER (PARTITION BY capture_id, launch_path)
      = 1 AS is_alone
    FROM {{ ref('raw.code_functions') }} AS symbol
    JOIN {{ ref('raw.code_files') }} AS file USING (capture_id, file_id)
  ),

  described AS (
    SELECT
      * REPLACE (coalesce(symbol, nullif(regexp_extract(path, '([^/]+)/\d+$', 1), '')) AS symbol)
    FROM {{ ref('sources.simulator.clocks') }} AS clock
    LEFT JOIN shapes USING ({{ instructions.LAUNCH }})
  ),

  -- The function that the first core entered, if the binary leaves no doubt of it.
  entries AS (
    SELECT
      {{ instructions.LAUNCH }}, min(function_symbol) AS function_symbol,
      CASE WHEN count(*) = 1 THEN min(entry_address - address) END AS found_address
    FROM described
    JOIN functions USING (capture_id, path)
    WHERE (
      is_alone
      OR {{ launches.kernel_name('function_symbol') }} = {{ launches.kernel_name('symbol') }}
    ) AND NOT ends_with(function_symbol, CASE entry_core WHEN 'cube' THEN '_aiv' ELSE '_aic' END)
    GROUP BY ALL
  ),

  named AS (
    SELECT *, {{ launches.unmangled('coalesce(symbol, function_symbol)') }} AS name
    FROM described
    LEFT JOIN entries USING ({{ instructions.LAUNCH }})
  )

SELECT
  {{ instructions.LAUNCH }}, path, kernel_type, chip, soc_version, core_mhz,
  coalesce(name, {{ columns.UNNAMED }}) AS name,
  coalesce({{ launches.kernel_name('name') }}, {{ columns.UNNAMED }}) AS kernel_name,
  row_number() OVER (PARTITION BY capture_id, name ORDER BY launch_number) - 1 AS execution_index,
  round(coalesce(nullif(cycles, 0), span_cycles) * 1000 / core_mhz) AS duration_ns,
  nullif(block_dim, 0) AS block_dim,
  cube_core_count * CASE kernel_type WHEN 'vector' THEN 2 ELSE 1 END AS core_count,
  false AS has_frequency,
  true AS is_simulated,
  lacks_busiest_cores IS TRUE AS lacks_busiest_cores,
  coalesce(start_address, found_address) AS code_address
FROM named
WHERE {{ launches.is_wanted('name', 'wanted_names') }}
