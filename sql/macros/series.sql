{# The series of data/series.csv. #}

{# A rate is the mean of an interval. The vendor's files put it at the interval's end, and an early
   rate at its start. #}
{% set RATES = ['rate', 'early rate'] %}

{% macro of_shape(shapes) -%}
{{ table('series') | selectattr('shape', 'in', shapes) | map(attribute='series') | list }}
{%- endmacro %}

{# Where the vendor's files put a row of core.samples whose series has this `shape`. #}
{% macro shown_ns(shape) -%}
at_ns - CASE {{ shape }} WHEN 'early rate' THEN coalesce(interval_ns, 0) ELSE 0 END
{%- endmacro %}

{# The public ones of `samples`, with their `start_ns` and `duration_ns`. What holds until the next
   sample lasts at most until `end_ns`. The last, which may be of a process that has ended, lasts no
   longer than its interval. A rate whose interval is unknown is left out. #}
{% macro timed(samples) -%}
SELECT
      *,
      at_ns - coalesce(mean_ns, 0) AS start_ns,
      coalesce(
        mean_ns,
        lead(at_ns) OVER (PARTITION BY capture_id, device_id, series, component ORDER BY at_ns)
          - at_ns,
        CASE WHEN end_ns >= at_ns THEN least(end_ns - at_ns, since_ns) END
      ) AS duration_ns
    FROM (
      -- Of several values at one instant, the last counts.
      SELECT
        capture_id, device_id, series, component, unit, at_ns, end_ns,
        CASE WHEN shape IN {{ RATES }} THEN interval_ns END AS mean_ns,
        max(interval_ns) AS since_ns,
        arg_max_null(value, coalesce(position, 0)) AS value
      FROM {{ samples }} AS sample
      JOIN {{ ref('data.series') }} AS known USING (series)
      WHERE is_public AND (shape NOT IN {{ RATES }} OR interval_ns > 0)
      GROUP BY ALL
    )
{%- endmacro %}
