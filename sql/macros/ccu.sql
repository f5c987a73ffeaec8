{# The collective unit of a 950. #}

{% set DIES, PEERS = (0, 1), 16 %}

{# A channel's delay is that of a packet, so this over one in ns is the vendor's MB/s, and back. #}
{% set PACKET_MB_NS = 4096 * 10 ** 9 / 2 ** 20 %}

{# The `ccu_*_delay` series, from rows of core.ccu_channels. #}
{% macro delay_samples(channels) -%}
SELECT
  capture_id, device_id, at_ns, position,
  concat('die ' || die_id || ', ', 'channel ', channel_id) AS component,
  unnest(['ccu_mean_delay', 'ccu_min_delay', 'ccu_max_delay']) AS series,
  unnest([mean_ns, min_ns, max_ns]) AS value
FROM {{ channels }}
{%- endmacro %}

{# Of signals that came together, the highest rank's. A wait of no length waited for none. #}
{% macro last_rank(signals_ns) -%}
{{ PEERS }} - list_position(list_reverse({{ signals_ns }}), nullif(list_max({{ signals_ns }}), 0))
{%- endmacro %}

{% macro name(row) -%}
CASE WHEN {{ row }}.is_wait THEN 'Wait' ELSE 'LoopGroup' END
{%- endmacro %}

{# What the vendor shows of a row of core.ccu_instructions, with `colon` after each key. #}
{% macro arguments(row, colon, rate_unit, bytes_in_unit) -%}
concat_ws(
    ',',
    '"Physic Stream Id"{{ colon }}' || {{ row }}.stream_id,
    '"Task Id"{{ colon }}' || {{ row }}.task_id,
    CASE WHEN {{ row }}.is_wait THEN '"Notify ' ELSE '"' END
      || 'Instruction ID"{{ colon }}' || {{ row }}.instruction_id,
    '"Notify Rank ID"{{ colon }}' || {{ row }}.last_rank,
    '"Die Id"{{ colon }}' || {{ row }}.die_id,
    '"Data Size"{{ colon }}' || {{ row }}.size_bytes,
    '"Bandwidth ({{ rate_unit }})"{{ colon }}'
      || {{ row }}.size_bytes / nullif({{ row }}.duration_ns, 0) * (1e9 / {{ bytes_in_unit }}),
    '"Reduce Op Type"{{ colon }}' || to_json({{ row }}.reduce_op),
    '"Input Data Type"{{ colon }}' || to_json({{ row }}.input_type),
    '"Output Data Type"{{ colon }}' || to_json({{ row }}.output_type),
    '"Mask"{{ colon }}' || {{ row }}.mask,
    '"Maximum Delay Channel"{{ colon }}' || {{ row }}.peak_channel_id,
    '"Maximum Channel Delay"{{ colon }}' || {{ row }}.peak_delay_cycles
  )
{%- endmacro %}
