-- The steps that devices marked themselves.
-- Grain: one row per iteration of a model, or step that a framework marked on the device.
-- Key: capture_id, iteration_index.
CREATE TABLE iterations (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture, from 1.
  iteration_index BIGINT,
  -- The device's number on its host.
  device_id INTEGER,
  -- Its number. Each model counts its own.
  iteration_id BIGINT,
  -- Whether a framework marked it. Such a step can hold the iterations of models.
  is_marked BOOLEAN,
  -- The model.
  model_id BIGINT,
  -- That model's name.
  model_name VARCHAR,
  -- When it began.
  start_ns BIGINT,
  -- When it ended.
  end_ns BIGINT,
  -- When the forward pass began.
  forward_start_ns BIGINT,
  -- When the backward pass ended.
  backward_end_ns BIGINT,
  -- The last end of an iteration, of any model, before its forward pass began.
  previous_end_ns BIGINT,
  -- Its all-reduces, by stream and then by time.
  reduces STRUCT(start_ns BIGINT, duration_ns BIGINT)[]
)
