-- All groups, since a part of a step need not show what one is for.
FROM {{ ref('derived.communication.groups') }}
