-- The steps that devices marked themselves.
-- Grain: one row per iteration of a model, or step that a framework marked on the device.
-- Key: capture_id, iteration_index.
CREATE TABLE iterations (
  capture_id BIGINT,               -- The capture.
  iteration_index BIGINT,          -- Identifies it in its capture, from 1.
  device_id INTEGER,               -- The device's number on its host.
  iteration_id BIGINT,             -- Its number. Each model counts its own.
  -- Whether a framework marked it. Such a step can hold the iterations of models.
  is_marked BOOLEAN DEFAULT false,
  -- `step_point`; or `profiler_step` where a table only gives each op the number of its step.
  source VARCHAR DEFAULT 'step_point',
  model_id BIGINT,                 -- The model.
  model_name VARCHAR,              -- That model's name.
  start_ns BIGINT,                 -- When it began.
  end_ns BIGINT,                   -- When it ended.
  forward_start_ns BIGINT,         -- When the forward pass began.
  backward_end_ns BIGINT,          -- When the backward pass ended.
  -- The last end of an iteration, of any model, before its forward pass began.
  previous_end_ns BIGINT,
  -- Its all-reduces, by stream and then by time.
  reduces STRUCT(start_ns BIGINT, duration_ns BIGINT)[]
)
