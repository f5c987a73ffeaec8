-- What the replay cannot know, and so holds fixed.
SELECT
  (SELECT count(DISTINCT worker_key) FROM {{ ref('commands.graph.legs') }}) AS device_count,
  (
    SELECT count(DISTINCT worker_key)
    FROM {{ ref('commands.graph.legs') }} AS leg
    SEMI JOIN (FROM {{ ref('commands.graph.tasks') }} WHERE NOT has_launches) AS task USING (leg_id)
  ) AS launchless_count,
  EXISTS (FROM {{ ref('commands.graph.collectives') }} WHERE NOT is_whole) AS lacks_ranks
