-- A comparison of the versions or shapes of a kernel. The view gives the time of each experiment
-- without its warm-up, and the fastest of the experiments that did the same work. An experiment is
-- an operator capture, or a capture of a process that worked alone on one device.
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
  -- The name of the run that the experiment belongs to; joins `runs`.
  own.run,
  -- The number of the experiment's job, as in `capture_jobs.job_number`.
  own.job_number::INTEGER AS job_number,
  -- The name of the experiment: the part of its path that distinguishes it from the other
  -- experiments of the run. `opprof summary --capture` accepts this name.
  own.name AS experiment,
  -- The position of the experiment in its run when sorted by name, starting at 1. Numbers in names
  -- are sorted by value, so b2 comes before b10.
  own.position,
  -- The labels of the capture, such as `batch=2, impl=torch`.
  own.labels,
  -- The kernel that takes the most time in the experiment.
  own.main_kernel,
  -- The input shapes of `main_kernel`, if they were recorded.
  own.main_shapes,
  -- What one measurement covers: a `launch` of one kernel, an `iteration` of several kernels, a
  -- marked `step`, or the whole `capture` if no repetition was found. A measurement is the sum of
  -- the kernel durations, without the pauses between kernels.
  own.per,
  -- The number of kernels in one measurement. `per` says what a measurement covers.
  own.call_count,
  -- The number of measurements at the start that were excluded as warm-up.
  own.warm_up_count,
  -- The number of measurements that the times in this row are calculated from.
  own.measured_count,
  -- The time of the shortest measurement.
  own.min_ns,
  -- The 25th percentile: the smallest time that a quarter of the measurements do not exceed.
  own.p25_ns,
  -- The median: the smallest time that half of the measurements do not exceed. Experiments are
  -- compared by this time.
  own.p50_ns,
  -- The 75th percentile: the smallest time that three quarters of the measurements do not exceed.
  own.p75_ns,
  -- The time of the longest measurement.
  own.max_ns,
  -- The difference between `p75_ns` and `p25_ns`, as a share of `p50_ns`. NULL if there is only one
  -- measurement.
  CASE WHEN own.measured_count > 1 THEN (own.p75_ns - own.p25_ns) / nullif(own.p50_ns, 0) END
    AS spread_ratio,
  -- The number of the comparison group. The experiments of a run that did the same work have the
  -- same number. NULL if no other experiment is known to have done the same work.
  own.group_number,
  -- A description of the work that the experiments of the group share, if their names, labels or
  -- shapes provide one.
  own.workload,
  -- The evidence that the experiments of the group did the same work: the recorded `shapes`, or
  -- only their `labels` or the `names` of their folders.
  own.compared_by,
  -- The name of the fastest experiment in the group.
  own.best.name AS best_experiment,
  -- The `p50_ns` of this experiment divided by the `p50_ns` of `best_experiment`.
  own.p50_ns / own.best.p50_ns AS to_best_ratio,
  -- Whether this experiment is tied with `best_experiment`, which means that their ranges from
  -- `p25_ns` to `p75_ns` overlap. NULL for the fastest experiment itself. Also NULL if the ranges
  -- do not overlap, but one of the two experiments has only one measurement.
  CASE
    WHEN own.name = own.best.name THEN NULL
    WHEN own.p25_ns <= own.best.p75_ns THEN true
    WHEN own.measured_count > 1 AND own.best.measured_count > 1 THEN false
  END AS is_tied,
  -- The bottleneck of `main_kernel` in its launch with the median duration, as in `roofline.bound`.
  bounds.bound,
  -- The busiest pipe of `main_kernel`.
  coalesce(bounds.busiest_pipe, own.busiest_pipe) AS busiest_pipe,
  -- The share of the cycles in which `busiest_pipe` was busy.
  coalesce(bounds.busiest_pipe_ratio, own.busiest_pipe_ratio) AS busiest_pipe_ratio,
  -- Whether `load_issues` reports data loss for the capture.
  losses.capture_id IS NOT NULL AS has_lost_data,
  -- Why the experiment is not ranked with the experiments that have a similar name or similar
  -- kernels. `counts`: its counts of bytes and operations differ. `shapes`: its input shapes
  -- differ. `time`: its time is too different, and there are no counts to compare.
  own.differs_in
FROM {{ ref('derived.experiments.comparisons') }} AS own
LEFT JOIN losses USING (capture_id)
LEFT JOIN bounds ON {{ columns.key('launch', 'own', 'main_launch_number') }} = bounds.launch_key
