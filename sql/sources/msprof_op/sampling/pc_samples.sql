-- An A5's PC samples, at their places in the binary. A sample has 27 bits of its address.
-- Into: core.pc_samples.
-- Needs: raw.pc_sample_records.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set ADDRESSES, REASONS = 2 ** 27, table('sample_reasons') %}
WITH
  stated AS (
    SELECT
      {{ blocks.LAUNCH }},
      coalesce(
        min(address) FILTER (name = 'pc_start_pcsampling.txt'),
        nullif(min(address) FILTER (name = 'pc_start_addr.txt'), 0)
      ) + CASE
        WHEN bool_or(name = 'PcOffset.bin') THEN min(address) FILTER (name = 'PcOffset.bin')
        ELSE 0
      END AS origin
    FROM {{ ref('raw.sampling_addresses') }} AS number
    JOIN {{ ref('raw.launch_files') }} AS file USING (capture_id, file_id)
    GROUP BY ALL
  ),

  sums AS (
    SELECT
      {{ blocks.LAUNCH }},
      {{ blocks.core_name('core_id', 'sub_core') }} AS core_name,
      (8 * address_word::BIGINT - origin) & {{ ADDRESSES - 1 }} AS address,
      [
        {% for reason in REASONS %}
        sum(count_{{ reason.slot }}){{ ',' if not loop.last }}
        {% endfor %}
      ] AS counts
    FROM {{ ref('raw.pc_sample_records') }} AS sampled
    JOIN {{ ref('raw.launch_files') }} AS file USING (capture_id, file_id)
    SEMI JOIN {{ ref('core.launches') }} AS launch USING ({{ blocks.LAUNCH }})
    LEFT JOIN stated USING ({{ blocks.LAUNCH }})
    GROUP BY ALL
  )

SELECT {{ blocks.LAUNCH }}, core_name, address, reason, counts[slot + 1] AS sample_count
FROM sums
CROSS JOIN {{ ref('data.sample_reasons') }} AS known
WHERE sample_count > 0
