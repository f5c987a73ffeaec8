-- What each collective moved, as the profiler added it up.
-- Grain: one row per collective, transport and size of packet, or one without a size.
-- Key: none.
CREATE TABLE collective_packets (
  capture_id BIGINT,         -- The capture.
  collective_index BIGINT,   -- Its row in `collectives`.
  transport VARCHAR,         -- `RDMA`, a link within a node, or `SDMA` for the sum of those links.
  size_bytes BIGINT,         -- What the transport moved, in packets of all sizes.
  transit_ns DECIMAL(18, 3), -- How long that took.
  packet_bytes BIGINT,       -- The size of a packet.
  packet_count BIGINT,       -- The packets of that size.
  packet_ns DECIMAL(18, 3)   -- How long they took.
)
