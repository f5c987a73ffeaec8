-- Versions or shapes of a kernel side by side: the time of each without its warm-up, and which is
-- the fastest of those that did the same work. An experiment is an operator capture, or that of a
-- process that worked alone on one device.
-- Grain: one row per experiment.
-- Key: capture_id.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  bounds AS (
    SELECT DISTINCT launch_key, bound, busiest_pipe, busiest_pipe_ratio
    FROM {{ ref('v1.operator.roofline') }}
  ),

  losses AS (
    SELECT DISTINCT capture_id FROM {{ ref('core.issues') }} WHERE severity = 'data_loss'
  )

SELECT
  {{ columns.capture_id('own') }},
  -- The run; joins `runs`.
  own.run,
  -- Its job, as in `capture_jobs`.
  own.job_number::INTEGER AS job_number,
  -- The part of its path that tells it from the others of its run. `summary --capture` takes it.
  own.name AS experiment,
  -- Its place in the run, from 1, by that name, with b2 before b10.
  own.position,
  -- Its labels, such as `batch=2, impl=torch`.
  own.labels,
  -- The kernel that takes the most of its time.
  own.main_kernel,
  -- That kernel's input shapes, where they were recorded.
  own.main_shapes,
  -- What the times are of: a `launch` of one kernel, an `iteration` of several, a marked `step`, or
  -- the whole `capture` if nothing is seen to repeat. They add up kernels, without the pauses.
  own.per,
  -- The kernels in one of those.
  own.call_count,
  -- How many were left out at the start.
  own.warm_up_count,
  -- How many the times are of.
  own.measured_count,
  -- The shortest.
  own.min_ns,
  -- The least time that a quarter of them do not exceed.
  own.p25_ns,
  -- The least time that half of them do not exceed. This is what is compared.
  own.p50_ns,
  -- The least time that three quarters of them do not exceed.
  own.p75_ns,
  -- The longest.
  own.max_ns,
  -- From `p25_ns` to `p75_ns`, as a share of `p50_ns`; NULL for a single time.
  CASE WHEN own.measured_count > 1 THEN (own.p75_ns - own.p25_ns) / nullif(own.p50_ns, 0) END
    AS spread_ratio,
  -- Shared by those of a run that did the same work; NULL if no other is known to have.
  own.group_number,
  -- That work, where the names, the labels or the shapes put it in words.
  own.workload,
  -- What shows that it is the same: recorded `shapes`, or only `labels` or the folders' `names`.
  own.compared_by,
  -- The fastest of its group.
  own.best.name AS best_experiment,
  -- Its `p50_ns` over that one's.
  own.p50_ns / own.best.p50_ns AS to_best_ratio,
  -- Whether the middle half of its times meets that of the fastest. NULL for the fastest itself,
  -- and if they do not meet but one of the two has a single time.
  CASE
    WHEN own.name = own.best.name THEN NULL
    WHEN own.p25_ns <= own.best.p75_ns THEN true
    WHEN own.measured_count > 1 AND own.best.measured_count > 1 THEN false
  END AS is_tied,
  -- What bounds the main kernel's launch of median duration, as in `roofline`.
  bounds.bound,
  -- The main kernel's busiest pipe.
  coalesce(bounds.busiest_pipe, own.busiest_pipe) AS busiest_pipe,
  -- The share of the cycles in which that was busy.
  coalesce(bounds.busiest_pipe_ratio, own.busiest_pipe_ratio) AS busiest_pipe_ratio,
  -- Whether `load_issues` has a loss for it.
  losses.capture_id IS NOT NULL AS has_lost_data,
  -- Why it is not ranked with those that its name or kernels suggest: its `counts` of bytes and
  -- operations, its inputs' `shapes`, or a `time` too far from theirs with nothing counted.
  own.differs_in
FROM {{ ref('derived.experiments.comparisons') }} AS own
LEFT JOIN losses USING (capture_id)
LEFT JOIN bounds ON {{ columns.key('launch', 'own', 'main_launch_number') }} = bounds.launch_key
