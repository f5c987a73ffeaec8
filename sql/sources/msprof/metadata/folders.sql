-- The settings and clock readings of host/ and of each device folder.
-- Grain: one row per folder.
-- Key: capture_id, device_id.
-- Storage: temporary.
{% macro text(document, path) -%}
nullif({{ document }} ->> '$.{{ path }}', '')
{%- endmacro %}
{% macro number(document, path, type='BIGINT') -%}
TRY_CAST({{ document }} ->> '$.{{ path }}' AS {{ type }})
{%- endmacro %}
{% macro hertz(path) -%}
({{ number('info', path, 'DECIMAL(18, 6)') }} * 1000000)::BIGINT
{%- endmacro %}
{# One list of a setting such as `HA:0xFB,0xFC;SMMU:0x2,0x8a;SMMU_DFX:`. #}
{% macro npu_events(prefixes) -%}
nullif(regexp_extract(sample ->> '$.npuEvents', '(?:^|;)(?:{{ prefixes }})(0[xX][^;]*)', 1), '')
{%- endmacro %}
SELECT
  capture_id,
  -- The device's number on its host; NULL for the host folder.
  device_id,
  -- The vendor's number for the chip.
  {{ number('info', 'platform_version', 'INTEGER') }} AS chip_id,
  -- The driver's interface version.
  {{ number('info', 'drvVersion') }} AS driver_version,
  -- The version of CANN, where it is recorded.
  {{ text('info', 'cannVersion') }} AS cann_version,
  -- The machine that recorded the capture.
  {{ text('info', 'hostname') }} AS hostname,
  {{ text('info', 'hostUid') }} AS host_uid,
  -- The profiled process.
  {{ number('info', 'pid', 'INTEGER') }} AS pid,
  -- The profiled program.
  coalesce({{ text('info', 'pid_name') }}, {{ text('sample', 'app') }}) AS process_name,
  -- The rank that the profiler recorded.
  nullif(greatest({{ number('info', 'rank_id', 'INTEGER') }}, -1), -1) AS rank,
  -- How much the profiler collected, from 0.
  TRY_CAST(
    regexp_extract(
      coalesce({{ text('sample', 'profLevel') }}, {{ text('sample', 'prof_level') }}), '\d+$'
    ) AS INTEGER
  ) AS profiling_level,
  -- Whether collection was stopped from outside, and so whatever the devices were doing.
  {{ text('sample', 'durationTime') }} IS NOT NULL
    OR ({{ text('sample', 'dynamic') }} IS NOT DISTINCT FROM 'on') AS is_stopped_from_outside,
  -- Whether only chosen kernels have counters.
  ({{ text('sample', 'aicScale') }} IS NOT DISTINCT FROM 'partial') OR coalesce(
    {{ text('sample', 'opType') }},
    {{ text('sample', 'scaleType') }},
    {{ text('sample', 'scaleName') }}
  ) IS NOT NULL AS counts_chosen_kernels,
  -- When collection began.
  {{ number('start_info', 'collectionTimeBegin') }} * 1000 AS start_ns,
  -- When collection ended; NULL if the profiler was killed.
  TRY_CAST((end_info ->> '$.collectionTimeEnd') || '000' AS BIGINT) AS end_ns,
  -- When collection began, in the machine's time zone.
  TRY_CAST(start_info ->> '$.collectionDateBegin' AS TIMESTAMP) AS local_start,
  -- When collection began, on the monotonic clock.
  {{ number('start_info', 'clockMonotonicRaw') }} AS start_monotonic_ns,
  -- Whether the host stamps records with its counter. If not, its ticks are monotonic ns.
  {{ text('info', 'CPU[0].Frequency') }} IS NOT NULL AS has_host_counter,
  -- Ticks of the host in a second.
  coalesce({{ hertz('CPU[0].Frequency') }}, 1000000000) AS host_hz,
  -- The host's counter at the anchor instant.
  {{ number('host_start', 'cntvct') }} AS host_anchor_tick,
  -- The host's monotonic clock at the anchor instant.
  {{ number('host_start', 'clock_monotonic_raw') }}
    + coalesce({{ number('host_start', 'cntvct_diff', 'INTEGER') }}, 0)::BIGINT * 1000000000
    // host_hz AS anchor_monotonic_ns,
  -- Ticks of the device's counter in a second.
  {{ hertz('DeviceInfo[0].hwts_frequency') }} AS device_hz,
  -- The device's counter at the anchor instant.
  {{ number('dev_start', 'cntvct') }} AS device_anchor_tick,
  -- The rated frequency of the cores.
  nullif({{ number('info', 'DeviceInfo[0].aic_frequency', 'DOUBLE') }}, 0) AS rated_mhz,
  -- Cube cores on the device.
  nullif({{ number('info', 'DeviceInfo[0].ai_core_num', 'INTEGER') }}, 0) AS cube_core_count,
  -- Vector cores on the device.
  {{ number('info', 'DeviceInfo[0].aiv_num', 'INTEGER') }} AS vector_core_count,
  -- The metric group that the cube cores counted.
  {{ text('sample', 'ai_core_metrics') }} AS cube_metric_group,
  -- The metric group that the vector cores counted.
  {{ text('sample', 'aiv_metrics') }} AS vector_metric_group,
  -- The events in the cube cores' counter slots.
  sample ->> '$.ai_core_profiling_events' AS cube_events,
  -- The events in the vector cores' counter slots.
  sample ->> '$.aiv_profiling_events' AS vector_events,
  -- The events in the L2 cache's counter slots.
  coalesce({{ npu_events('HA:|MATA:|') }}, sample ->> '$.l2CacheTaskProfilingEvents')
    AS l2_cache_events,
  -- The events in the TLB's counter slots.
  {{ npu_events('SMMU:') }} AS tlb_events
FROM {{ ref('raw.folder_metadata') }}
