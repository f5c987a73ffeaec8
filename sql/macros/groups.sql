{# Ranks within a communication group, and in the job. #}

{# The rank in the job of each `group_rank` of the rows of derived.communication.groups. #}
{% macro job_ranks(groups) -%}
SELECT run, job_number, group_id, group_rank, min(rank) AS rank
    FROM (
      SELECT run, job_number, group_id, group_rank, rank FROM {{ groups }}
      UNION ALL
      SELECT run, job_number, group_id, generate_subscripts(ranks, 1) - 1, unnest(ranks)
      FROM (SELECT DISTINCT run, job_number, group_id, ranks FROM {{ groups }})
    )
    GROUP BY ALL
    HAVING min(rank) = max(rank)
{%- endmacro %}

{# Joins those as `peer`, for a `remote_rank` in the group `team`. #}
{% macro join_peer(job_ranks, team, remote_rank) -%}
LEFT JOIN {{ job_ranks }} AS peer
  ON {{ team }}.run = peer.run
  AND {{ team }}.job_number = peer.job_number
  AND {{ team }}.group_id = peer.group_id
  AND {{ remote_rank }} = peer.group_rank
{%- endmacro %}

{% macro peer_rank(team, remote_rank) -%}
coalesce(
    peer.rank, CASE WHEN {{ team }}.is_whole_job THEN TRY_CAST({{ remote_rank }} AS INTEGER) END
  )
{%- endmacro %}
