-- The collectives. A name ends in the last digits of its group's hash, its place in the group and
-- its replay. Where no file has more of the group, those digits stand for it.
-- Into: core.collectives.
-- Needs: sources.parsed.merging.listed_collectives.
{% import 'macros/collectives.sql' as collectives %}
{% macro group_hash(name) -%}
(
        {% for prime in (29, 131) %}
        {{ '+ ' if not loop.first }}list_reduce( -- noqa: PRS
          [0::BIGINT] || [ascii(letter) FOR letter IN string_split({{ name }}, '')],
          LAMBDA total, code: (total * {{ prime }} + code) % {{ 2 ** 32 }}
        )::UBIGINT{{ ' * 4294967296' if loop.first }}
        {% endfor %}
      )::UBIGINT
{%- endmacro %}
WITH
  ops AS MATERIALIZED (
    SELECT
      *,
      row_index AS op_index,
      regexp_extract(
        name, '^(.*)_(\d{1,3}|N/A)_(\d{1,9})_(\d{1,9})$', ['node', 'digits', 'sequence', 'replay']
      ) AS parts
    FROM {{ ref('sources.parsed.merging.listed_collectives') }}
  ),

  tasks AS (
    SELECT
      task.capture_id,
      op_index,
      collective_index,
      arg_min(call_index, task_index <> collective_index) AS call_index,
      min(local_rank) AS local_rank,
      max(remote_rank) AS last_peer_rank,
      max(plane_id) AS last_plane_id
    FROM (FROM {{ ref('sources.parsed.merging.launched_tasks') }} WHERE is_in_collective) AS task
    LEFT JOIN {{ ref('sources.parsed.merging.described_tasks') }} AS part
      ON task.capture_id = part.capture_id AND task.task_index = part.row_index
    GROUP BY ALL
  ),

  links AS (
    SELECT *, regexp_extract(unnest(stems), '_(\d{1,3})$', 1) AS digits
    FROM {{ ref('sources.parsed.tables.links') }}
  ),

  -- A device is the source of all its links. Two groups can share their digits.
  linked_groups AS (
    SELECT capture_id, digits, min(local_rank) AS own_rank, max(remote_rank) AS last_linked_rank
    FROM links
    GROUP BY capture_id, digits
    HAVING digits <> '' AND own_rank = max(local_rank)
  ),

  -- Some files give a group's name, and others only its hash.
  spellings AS (
    SELECT
      capture_id,
      group_name AS spelling,
      TRY_CAST(group_name AS UBIGINT) AS given_hash,
      coalesce(given_hash, {{ group_hash('group_name') }}) AS group_id
    FROM (SELECT DISTINCT capture_id, group_name FROM ops WHERE group_name IS NOT NULL)
  ),

  listed_groups AS (
    SELECT *, {{ group_hash('group_name') }} AS group_id FROM {{ ref('core.parallel_groups') }}
  )

SELECT
  op.capture_id, collective_index, device_id, op.name, start_ns, duration_ns, call_index, model_id,
  algorithm, op.data_type, element_count, last_plane_id, is_relayed, is_retried, moved_bytes,
  coalesce(op_type, CASE WHEN starts_with(op.name, 'hcom_') THEN nullif(parts.node, '') END)
    AS op_type,
  {{ collectives.kind('op.name') }} AS kind,
  coalesce(spellings.group_id, TRY_CAST(parts.digits AS UBIGINT)) AS group_id,
  coalesce(listed.group_name, CASE WHEN given_hash IS NULL THEN spelling END) AS group_name,
  coalesce(local_rank, listed.group_rank, own_rank) AS group_rank,
  coalesce(last_peer_rank, last_linked_rank) AS last_peer_rank,
  coalesce(op.rank_count, listed.rank_count) AS rank_count,
  TRY_CAST(parts.sequence AS BIGINT) AS sequence_number,
  TRY_CAST(parts.replay AS INTEGER) AS replay_number,
  coalesce(max(TRY_CAST(parts.replay AS INTEGER)) OVER same_op > 1, false) AS is_replay,
  TRY_CAST(element_count::HUGEINT * sizes.size_bytes AS BIGINT) AS size_bytes,
  -- Only some traces have a lane for them. They are named after their kernel.
  (op.is_fused OR ends_with(parts.node, 'AicpuKernel')) IS TRUE AS is_fused
FROM ops AS op
JOIN tasks USING (capture_id, op_index)
LEFT JOIN spellings ON op.capture_id = spellings.capture_id AND op.group_name = spellings.spelling
LEFT JOIN listed_groups AS listed
  ON op.capture_id = listed.capture_id AND spellings.group_id = listed.group_id
LEFT JOIN linked_groups AS linked
  ON op.capture_id = linked.capture_id AND parts.digits = linked.digits
LEFT JOIN {{ ref('data.element_sizes') }} AS sizes ON op.data_type = sizes.data_type
WINDOW same_op AS (PARTITION BY op.capture_id, device_id, parts.node, parts.digits, parts.sequence)
