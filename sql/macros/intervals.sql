{# Interval logic, written once. None of it joins on both ends, which would be quadratic. #}
{% import 'macros/rows.sql' as rows %}

{# The latest end among the intervals that begin earlier, or at once and last longer; or 0. #}
{% macro reach(partition, begin, end, index) -%}
coalesce(
    max({{ end }}) OVER (
      PARTITION BY {{ partition }}
      ORDER BY {{ begin }}, {{ end }} DESC, {{ index }} DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ),
    0
  )
{%- endmacro %}

{# The spans that another begins within and ends after. Those that are left nest properly.

   A RANGE frame is forty times slower in a large partition, so each lane is cut into slots of time,
   and a span is checked in every slot that it touches. `lane_columns` name a lane,
   and `spans` has its `slot_ns`. #}
{% macro outlasted(spans, lane_columns, id) -%}
{% set lane = lane_columns | join(', ') %}
SELECT DISTINCT {{ lane }}, {{ id }}, start_ns, duration_ns
    FROM (
      SELECT
        {{ lane }}, {{ id }}, start_ns, duration_ns,
        unnest(generate_series(start_ns // slot_ns, (start_ns + duration_ns) // slot_ns)) AS slot
      FROM {{ spans }}
    )
    QUALIFY start_ns + duration_ns < max(start_ns + duration_ns) OVER (
      PARTITION BY {{ lane }}, slot
      ORDER BY start_ns
      RANGE BETWEEN 1 FOLLOWING AND greatest(duration_ns - 1, 0) FOLLOWING -- noqa: PRS
    )
{%- endmacro %}

{# The spans that need an extra lane, with its `lane_number`, which is 2 or more. `spans` is as for
   `outlasted`, with a `span_id`. #}
{% macro dealt_to_extra_lanes(spans, lane_columns) -%}
{% set lane = lane_columns | join(', ') %}
WITH
  outlasted AS (
    SELECT *, start_ns + duration_ns AS end_ns
    FROM ({{ outlasted(spans, lane_columns, 'span_id') }})
  ),

  numbered AS (
    SELECT
      *,
      start_ns >= {{ reach(lane, 'start_ns', 'end_ns', 'span_id') }} AS opens_cluster,
      row_number() OVER (
        PARTITION BY {{ lane }} ORDER BY start_ns, end_ns DESC, span_id DESC
      ) AS position
    FROM outlasted
  ),

  last_of_each_start AS (
    SELECT {{ lane }}, start_ns, max(position) AS position FROM numbered GROUP BY ALL
  ),

  -- A span's crowd is itself and those that begin within it.
  crowds AS (
    SELECT span.*, latest.position - span.position + 1 AS crowd
    FROM numbered AS span
    ASOF JOIN last_of_each_start AS latest
      ON {{ rows.same('span', 'latest', lane_columns) }}
      AND span.end_ns > latest.start_ns
  ),

  clusters AS (
    SELECT
      *,
      sum(opens_cluster::INTEGER) OVER (
        PARTITION BY {{ lane }} ORDER BY position ROWS UNBOUNDED PRECEDING
      ) AS cluster
    FROM crowds
  )

-- No span overlaps one that is a whole crowd further on, so they can take the lanes in turn.
SELECT
  {{ lane }},
  span_id,
  (position - min(position) OVER same_cluster) % max(crowd) OVER same_cluster + 2 AS lane_number
FROM clusters
WINDOW same_cluster AS (PARTITION BY {{ lane }}, cluster)
{%- endmacro %}

{# An aggregate over a lane's spans: the length of a slot in which about 128 of them begin. #}
{% macro slot_ns(start_ns, duration_ns) -%}
(max({{ start_ns }} + {{ duration_ns }}) - min({{ start_ns }})) // (count(*) // 128 + 1) + 1
{%- endmacro %}

{# The depth and the parent of each well-nested call on its thread. A call is reported when it ends,
   so of two with the same span the later record is the parent. #}
{% macro nesting(calls, begin, end) -%}
WITH
      edges AS (
        SELECT
          capture_id, thread_id, call_index, {{ begin }} AS moment,
          {{ end }} - {{ begin }} AS length,
          true AS is_begin, ({{ end }} > {{ begin }})::INTEGER AS delta
        FROM {{ calls }}
        UNION ALL
        SELECT capture_id, thread_id, call_index, {{ end }}, 0, false, -1
        FROM {{ calls }}
        WHERE {{ end }} > {{ begin }}
      ),

      depths AS (
        SELECT
          capture_id, thread_id, call_index, moment, length,
          (sum(delta) OVER sweep - delta)::INTEGER AS depth
        FROM edges
        WINDOW sweep AS (
          PARTITION BY capture_id, thread_id
          ORDER BY moment, is_begin, length DESC, call_index DESC
          ROWS UNBOUNDED PRECEDING
        )
        QUALIFY is_begin
      )

    SELECT child.capture_id, child.call_index, child.depth, parent.call_index AS parent_index
    FROM depths AS child
    ASOF LEFT JOIN (SELECT *, depth + 1 AS child_depth FROM depths WHERE length > 0) AS parent
      ON child.capture_id = parent.capture_id
      AND child.thread_id = parent.thread_id
      AND child.depth = parent.child_depth
      AND child.moment >= parent.moment
{%- endmacro %}
