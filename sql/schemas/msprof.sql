-- The vendor's unified SQLite file, version 1.2.0. `export/vendor/msprof/sqlite/` has the rows.
-- A text that goes into an INTEGER column is stored as its id in STRING_IDS.

CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);

CREATE TABLE META_DATA (name TEXT, value TEXT);
CREATE TABLE SESSION_TIME_INFO (startTimeNs INTEGER, endTimeNs INTEGER);
CREATE TABLE HOST_INFO (hostUid TEXT, hostName TEXT);
CREATE TABLE NPU_INFO (id INTEGER, name TEXT);
CREATE TABLE RANK_DEVICE_MAP (rankId INTEGER, deviceId INTEGER);

CREATE TABLE CANN_API (
  startNs INTEGER, endNs INTEGER, type INTEGER, globalTid INTEGER,
  connectionId INTEGER PRIMARY KEY, name INTEGER
);

CREATE TABLE MSTX_EVENTS (
  startNs INTEGER, endNs INTEGER, eventType INTEGER, rangeId INTEGER, category INTEGER,
  message INTEGER, globalTid INTEGER, endGlobalTid INTEGER, domainId INTEGER, connectionId INTEGER
);

CREATE TABLE TASK (
  startNs INTEGER, endNs INTEGER, deviceId INTEGER, connectionId INTEGER, globalTaskId INTEGER,
  globalPid INTEGER, taskType INTEGER, contextId INTEGER, streamId INTEGER, taskId INTEGER,
  modelId INTEGER
);
CREATE INDEX TaskIndex ON TASK (startNs, globalTaskId);

CREATE TABLE COMPUTE_TASK_INFO (
  name INTEGER, globalTaskId INTEGER PRIMARY KEY, blockNum INTEGER, mixBlockNum INTEGER,
  taskType INTEGER, opType INTEGER, inputFormats INTEGER, inputDataTypes INTEGER,
  inputShapes INTEGER, outputFormats INTEGER, outputDataTypes INTEGER, outputShapes INTEGER,
  attrInfo INTEGER, opState INTEGER, hf32Eligible INTEGER, gridDim INTEGER, blockDim INTEGER
);

CREATE TABLE TASK_PMU_INFO (globalTaskId INTEGER, name INTEGER, value NUMERIC);
CREATE TABLE MEMCPY_INFO (globalTaskId NUMERIC, size NUMERIC, memcpyOperation NUMERIC);

CREATE TABLE COMMUNICATION_OP (
  opName INTEGER, startNs INTEGER, endNs INTEGER, connectionId INTEGER, groupName INTEGER,
  opId INTEGER PRIMARY KEY, relay INTEGER, retry INTEGER, dataType INTEGER, algType INTEGER,
  count NUMERIC, opType INTEGER, deviceId INTEGER, rankSize INTEGER
);

CREATE TABLE COMMUNICATION_TASK_INFO (
  name INTEGER, globalTaskId INTEGER, taskType INTEGER, planeId INTEGER, groupName INTEGER,
  notifyId INTEGER, rdmaType INTEGER, srcRank INTEGER, dstRank INTEGER, transportType INTEGER,
  size INTEGER, dataType INTEGER, linkType INTEGER, opId INTEGER, isMaster INTEGER,
  bandwidth NUMERIC
);
CREATE INDEX CommunicationTaskIndex ON COMMUNICATION_TASK_INFO (globalTaskId);

CREATE TABLE COMMUNICATION_SCHEDULE_TASK_INFO (
  name INTEGER, globalTaskId INTEGER PRIMARY KEY, taskType INTEGER, opType INTEGER
);

CREATE TABLE OVERLAP_ANALYSIS (
  id INTEGER PRIMARY KEY, deviceId INTEGER, startNs NUMERIC, endNs NUMERIC, type INTEGER
);

CREATE TABLE CCU (
  deviceId NUMERIC, globalTaskId NUMERIC, name INTEGER, startNs NUMERIC, endNs NUMERIC, args INTEGER
);

CREATE TABLE AICORE_FREQ (deviceId INTEGER, timestampNs NUMERIC, freq INTEGER, dieId NUMERIC);

CREATE TABLE HBM (
  deviceId INTEGER, timestampNs INTEGER, bandwidth NUMERIC, hbmId INTEGER, type INTEGER
);

CREATE TABLE HCCS (
  deviceId INTEGER, timestampNs INTEGER, txThroughput NUMERIC, rxThroughput NUMERIC
);

CREATE TABLE DDR (deviceId INTEGER, timestampNs INTEGER, read NUMERIC, write NUMERIC);

CREATE TABLE LLC (
  deviceId INTEGER, llcId INTEGER, timestampNs INTEGER, hitRate REAL, throughput INTEGER,
  mode INTEGER
);

CREATE TABLE QOS (
  deviceId INTEGER, eventName NUMERIC, bandwidth NUMERIC, timestampNs NUMERIC, dieId NUMERIC
);

CREATE TABLE SOC_BANDWIDTH_LEVEL (
  l2BufferBwLevel INTEGER, mataBwLevel INTEGER, timestampNs NUMERIC, deviceId INTEGER
);

CREATE TABLE ACC_PMU (
  accId INTEGER, readBwLevel INTEGER, writeBwLevel INTEGER, readOstLevel INTEGER,
  writeOstLevel INTEGER, timestampNs NUMERIC, deviceId INTEGER
);

CREATE TABLE PCIE (
  deviceId INTEGER, timestampNs INTEGER, txPostMin NUMERIC, txPostMax NUMERIC, txPostAvg NUMERIC,
  txNonpostMin NUMERIC, txNonpostMax NUMERIC, txNonpostAvg NUMERIC, txCplMin NUMERIC,
  txCplMax NUMERIC, txCplAvg NUMERIC, txNonpostLatencyMin NUMERIC, txNonpostLatencyMax NUMERIC,
  txNonpostLatencyAvg NUMERIC, rxPostMin NUMERIC, rxPostMax NUMERIC, rxPostAvg NUMERIC,
  rxNonpostMin NUMERIC, rxNonpostMax NUMERIC, rxNonpostAvg NUMERIC, rxCplMin NUMERIC,
  rxCplMax NUMERIC, rxCplAvg NUMERIC
);

CREATE TABLE NIC (
  deviceId INTEGER, timestampNs INTEGER, bandwidth INTEGER, rxPacketRate NUMERIC,
  rxByteRate NUMERIC, rxPackets INTEGER, rxBytes INTEGER, rxErrors INTEGER, rxDropped INTEGER,
  txPacketRate NUMERIC, txByteRate NUMERIC, txPackets INTEGER, txBytes INTEGER, txErrors INTEGER,
  txDropped INTEGER, funcId INTEGER
);

CREATE TABLE ROCE (
  deviceId INTEGER, timestampNs INTEGER, bandwidth INTEGER, rxPacketRate NUMERIC,
  rxByteRate NUMERIC, rxPackets INTEGER, rxBytes INTEGER, rxErrors INTEGER, rxDropped INTEGER,
  txPacketRate NUMERIC, txByteRate NUMERIC, txPackets INTEGER, txBytes INTEGER, txErrors INTEGER,
  txDropped INTEGER, funcId INTEGER
);

CREATE TABLE NETDEV_STATS (
  deviceId INTEGER, timestampNs INTEGER, macTxPfcPkt INTEGER, macRxPfcPkt INTEGER,
  macTxByte INTEGER, macTxBandwidth NUMERIC, macRxByte INTEGER, macRxBandwidth NUMERIC,
  macTxBadByte INTEGER, macRxBadByte INTEGER, roceTxPkt INTEGER, roceRxPkt INTEGER,
  roceTxErrPkt INTEGER, roceRxErrPkt INTEGER, roceTxCnpPkt INTEGER, roceRxCnpPkt INTEGER,
  roceNewPktRty INTEGER, nicTxByte INTEGER, nicTxBandwidth NUMERIC, nicRxByte INTEGER,
  nicRxBandwidth NUMERIC
);

CREATE TABLE UB (
  deviceId NUMERIC, portId NUMERIC, timestampNs NUMERIC, rxUdmaBind NUMERIC, txUdmaBind NUMERIC
);

CREATE TABLE SIO (
  deviceId NUMERIC, name NUMERIC, timestampNs NUMERIC, rxReq NUMERIC, rxRsp NUMERIC, rxSnp NUMERIC,
  rxDat NUMERIC, txReq NUMERIC, txRsp NUMERIC, txSnp NUMERIC, txDat NUMERIC
);

CREATE TABLE SAMPLE_PMU_TIMELINE (
  deviceId INTEGER, timestampNs INTEGER, totalCycle INTEGER, usage NUMERIC, freq NUMERIC,
  coreId INTEGER, coreType INTEGER
);

CREATE TABLE SAMPLE_PMU_SUMMARY (
  deviceId INTEGER, metric INTEGER, value NUMERIC, coreId INTEGER, coreType INTEGER
);

CREATE TABLE CPU_USAGE (timestampNs NUMERIC, cpuId NUMERIC, usage NUMERIC);
CREATE TABLE HOST_MEM_USAGE (timestampNs NUMERIC, usage NUMERIC);
CREATE TABLE HOST_NETWORK_USAGE (timestampNs NUMERIC, usage NUMERIC, speed NUMERIC);

CREATE TABLE HOST_DISK_USAGE (
  timestampNs NUMERIC, readRate NUMERIC, writeRate NUMERIC, usage NUMERIC
);

CREATE TABLE OSRT_API (name NUMERIC, globalTid NUMERIC, startNs NUMERIC, endNs NUMERIC);

CREATE TABLE NPU_MEM (
  type INTEGER, ddr NUMERIC, hbm NUMERIC, timestampNs INTEGER, deviceId INTEGER
);

CREATE TABLE NPU_MODULE_MEM (
  moduleId INTEGER, timestampNs INTEGER, totalReserved NUMERIC, deviceId INTEGER
);

CREATE TABLE NPU_OP_MEM (
  operatorName INTEGER, addr INTEGER, type INTEGER, size INTEGER, timestampNs INTEGER,
  globalTid INTEGER, totalAllocate NUMERIC, totalReserve NUMERIC, component INTEGER,
  deviceId INTEGER
);
