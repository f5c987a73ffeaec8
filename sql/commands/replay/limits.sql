-- What the replay cannot know, and so holds fixed.
SELECT
  (SELECT count(DISTINCT device_key) FROM {{ ref('commands.graph.legs') }}) AS device_count,
  (
    SELECT count(DISTINCT device_key) FROM {{ ref('commands.graph.tasks') }} WHERE NOT has_launches
  ) AS launchless_count,
  EXISTS (FROM {{ ref('commands.graph.collectives') }} WHERE NOT is_whole) AS lacks_ranks
