-- The memory paths that are nearest to their limit, in each kernel's launch of median duration.
-- With several kernels, each has just its nearest.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(top) }}
  ),

  -- Several paths can carry the same bytes, and their points would hide each other.
  points AS (
    FROM {{ ref('v1.operator.roofline') }} JOIN typical USING (launch_key, kernel_name)
    WHERE least(ops_per_byte, tops) > 0 AND peak_tops > 0 AND peak_tib_per_s > 0
    QUALIFY row_number() OVER (
      PARTITION BY launch_key, op_count, moved_bytes ORDER BY peak_tib_per_s, unit, path
    ) = 1
  )

SELECT
  kernel_name AS kernel, unit, path, ops_per_byte, tops, peak_tops, peak_tib_per_s, roof, roof_ratio
FROM points
QUALIFY row_number() OVER (
  PARTITION BY launch_key ORDER BY roof_ratio DESC, ops_per_byte * peak_tib_per_s, unit, path
) <= CASE WHEN (SELECT count(*) FROM typical) = 1 THEN 4 ELSE 1 END
ORDER BY total_ns DESC, kernel, roof_ratio DESC, unit, path
