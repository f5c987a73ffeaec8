from opprof.etl.engine.templates import Template, ref

TEXT = f"""\
-- Gaps between work.
-- Two lines of it.
-- Grain: one row per gap.
-- Key: device_key, start_ns.
-- Storage: stored.
-- Version: 3.
WITH
  spans AS (
    SELECT
      -- An earlier note, which a later one replaces.
      start_ns
    FROM {ref("derived.busy")}
    -- Not a note.
    WHERE is_long
  )

SELECT
  -- The device,
  -- at length.
  spans.device_key,
  -- When it began.
  coalesce(
    end_ns,
    0
  ) AS start_ns,
  unnoted,
  -- Its length.
  CASE
    WHEN is_long THEN 1
  END AS "Length(us)"
FROM spans, {ref("raw.files")}"""


def test_the_header_gives_the_properties():
    template = Template("v1.gaps", TEXT)

    assert (
        template.comment
        == "Gaps between work. Two lines of it. Grain: one row per gap. Key: device_key, start_ns."
    )
    assert (template.storage, template.version, template.scope) == ("stored", 3, "capture")


def test_a_note_belongs_to_the_column_below_it():
    assert Template("v1.gaps", TEXT).notes == {
        "device_key": "The device, at length.",
        "start_ns": "When it began.",
        "Length(us)": "Its length.",
    }


def test_a_reference_is_recorded_and_written_with_its_schema():
    template = Template("v1.gaps", TEXT)

    assert template.dependencies == ["derived.busy", "raw.files"]
    assert template.sql().endswith("FROM spans, opprof_raw.files")
