-- The job, replica and process that each capture of a run belongs to. A run can contain several
-- jobs, such as an old capture and a new capture. A job can have replicas that use the same rank
-- numbers. A process can be captured more than once.
-- Grain: one row per capture.
-- Key: capture_id.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('job') }},
  -- The name of the run that the capture belongs to; joins `runs`.
  job.run,
  -- The number of the capture's job within the run. The earliest job is 1. A job ends before
  -- another job uses its ranks or devices or, in operator captures, measures its kernels again.
  job.job_number::INTEGER AS job_number,
  -- The number of the capture's replica, starting at 1. There are several replicas if several
  -- processes have the same rank at the same time. NULL if the replica cannot be determined.
  job.replica_number::INTEGER AS replica_number,
  -- Identifies the captured process. It is the `capture_id` of the first capture of that process.
  job.process_id AS first_capture_id,
  -- The number of this capture among the captures of the same process, starting at 1.
  job.repeat_number::INTEGER AS repeat_number
FROM {{ ref('derived.jobs.capture_jobs') }} AS job
