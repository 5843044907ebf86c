CREATE TABLE IF NOT EXISTS `dirty_data_format` (
  version INT NOT NULL PRIMARY KEY
) ENGINE = InnoDB;

INSERT IGNORE INTO `dirty_data_format` VALUES (1);

CREATE TABLE IF NOT EXISTS `dirty_data_writer` (
  id            BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  job_key       CHAR(32) CHARACTER SET ascii NOT NULL,
  run_key       CHAR(32) CHARACTER SET ascii NOT NULL,
  job_id        VARCHAR(32) NOT NULL,
  job_name      VARCHAR(1000) NOT NULL,
  operator_id   VARCHAR(32) NOT NULL,
  operator_name VARCHAR(1000) NOT NULL,
  subtask       INT NOT NULL,
  graph_id      VARCHAR(32) NOT NULL DEFAULT '',
  attempt       INT NOT NULL,
  opened_ms     BIGINT NOT NULL,
  cutoff_epoch  BIGINT NOT NULL DEFAULT 9223372036854775807,
  restart_epoch BIGINT NOT NULL DEFAULT 9223372036854775807,
  limit_reached TEXT NULL,
  KEY by_job_key (job_key),
  KEY by_run (run_key, operator_id),
  KEY by_job_id (job_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_general_ci;

CREATE TABLE IF NOT EXISTS `dirty_data_cause` (
  id              BIGINT NOT NULL PRIMARY KEY,
  exception_class TEXT NOT NULL,
  stack_trace     MEDIUMTEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_general_ci;

CREATE TABLE IF NOT EXISTS `dirty_data_entry` (
  writer_id       BIGINT NOT NULL,
  seq             BIGINT NOT NULL,
  epoch           BIGINT NOT NULL,
  cause_id        BIGINT NOT NULL,
  created_ms      BIGINT NOT NULL,
  stage           VARCHAR(1000) NULL,
  field_name      VARCHAR(1000) NULL,
  source_position VARCHAR(1000) NULL,
  message         TEXT NOT NULL,
  payload         LONGBLOB NOT NULL,
  payload_kind    ENUM('none', 'bytes', 'text', 'json', 'masked', 'withheld') NOT NULL,
  payload_size    BIGINT NOT NULL,
  fatal           BOOLEAN NOT NULL,
  status          ENUM('open', 'replayed', 'discarded') NOT NULL DEFAULT 'open',
  failed_replays  INT NOT NULL DEFAULT 0,
  PRIMARY KEY (writer_id, seq)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_general_ci;

CREATE SQL SECURITY INVOKER VIEW `dirty_data_history` AS
SELECT
  w.job_id,
  w.job_name,
  w.operator_name,
  CONCAT(
    IF(e.payload_kind = 'withheld', '[withheld]', ''),
    IF(/*M! e.payload NOT REGEXP REPLACE(
         '(?:[%C2-%DF]|%E0[%A0-%BF]|[%E1-%EC%EE%EF][%80-%BF]|%ED[%80-%9F]'
         '|(?:%F0[%90-%BF]|[%F1-%F3][%80-%BF]|%F4[%80-%8F])[%80-%BF])[%80-%BF](*SKIP)(*FAIL)'
         '|[%80-%FF]', '%', CONCAT(CHAR(92), 'x')) AND */
       CAST(CONVERT(e.payload USING utf8mb4) AS BINARY) = e.payload,
       CONCAT(
         CONVERT(e.payload USING utf8mb4),
         IF(e.payload_size > LENGTH(e.payload), CONCAT('...[cut from ', e.payload_size, ' bytes]'), '')),
       CONCAT(
         '0x', HEX(LEFT(e.payload, 32000)),
         IF(e.payload_size > LEAST(LENGTH(e.payload), 32000),
            CONCAT('...[cut from ', e.payload_size, ' bytes]'), '')))
  ) COLLATE utf8mb4_general_ci AS dirty_data,
  CONCAT(e.message, IFNULL(c.stack_trace, '')) AS error_message,
  e.field_name,
  FROM_UNIXTIME(e.created_ms * 0.0010) AS create_time,
  e.stage,
  e.source_position AS position,
  c.exception_class,
  e.message,
  e.payload,
  e.payload_kind,
  e.payload_size,
  e.fatal,
  e.status,
  e.failed_replays,
  w.subtask,
  e.writer_id,
  e.seq,
  e.epoch < w.cutoff_epoch AS live
FROM `dirty_data_writer` w
JOIN `dirty_data_entry` e ON e.writer_id = w.id
LEFT JOIN `dirty_data_cause` c ON c.id = e.cause_id;

CREATE SQL SECURITY INVOKER VIEW `dirty_data` AS
SELECT
  job_id, job_name, operator_name, dirty_data, error_message, field_name, create_time,
  stage, position, exception_class, message, payload, payload_kind, payload_size,
  fatal, status, failed_replays, subtask, writer_id, seq
FROM `dirty_data_history`
WHERE live;
CREATE TABLE IF NOT EXISTS `dirty_data_lineage` (
  writer_id   BIGINT NOT NULL PRIMARY KEY,
  writer_key  CHAR(16) CHARACTER SET ascii NOT NULL,
  description MEDIUMTEXT NOT NULL,
  KEY by_key (writer_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_general_ci;

CREATE TABLE IF NOT EXISTS `dirty_data_message` (
  writer_id BIGINT NOT NULL,
  seq       BIGINT NOT NULL,
  envelope  LONGBLOB NOT NULL,
  PRIMARY KEY (writer_id, seq)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS `dirty_data_version` (
  version INT NOT NULL PRIMARY KEY
) ENGINE = InnoDB;

INSERT IGNORE INTO `dirty_data_version` VALUES (2);

INSERT INTO dirty_data_writer VALUES ('1', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', '9937a72f4db4cb20fc32d4305a668bf5', 'Sink: Writer', '1', 'cc99aba64d6d367c49a954a2fdb2cfd8', '0', '1798370459133', '9223372036854775807', '9223372036854775807', NULL);
INSERT INTO dirty_data_writer VALUES ('2', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', '9937a72f4db4cb20fc32d4305a668bf5', 'Sink: Writer', '0', 'cc99aba64d6d367c49a954a2fdb2cfd8', '0', '1798370459136', '1', '9223372036854775807', NULL);
INSERT INTO dirty_data_writer VALUES ('3', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', '1bca7fd3fe4ea6a44af450d0a123c279', 'Sink: Writer', '0', 'cc99aba64d6d367c49a954a2fdb2cfd8', '0', '1798370462003', '1', '9223372036854775807', NULL);
INSERT INTO dirty_data_writer VALUES ('4', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', '1bca7fd3fe4ea6a44af450d0a123c279', 'Sink: Writer', '1', 'cc99aba64d6d367c49a954a2fdb2cfd8', '0', '1798370461997', '9223372036854775807', '9223372036854775807', NULL);
INSERT INTO dirty_data_writer VALUES ('5', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', 'a0bcbe636c3291fd3f45c25deb2b0823', 'parse', '0', 'cc99aba64d6d367c49a954a2fdb2cfd8', '0', '1798370462473', '1', '9223372036854775807', NULL);
INSERT INTO dirty_data_writer VALUES ('6', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', 'a0bcbe636c3291fd3f45c25deb2b0823', 'parse', '1', 'cc99aba64d6d367c49a954a2fdb2cfd8', '0', '1798370462523', '9223372036854775807', '9223372036854775807', NULL);
INSERT INTO dirty_data_writer VALUES ('7', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', '9937a72f4db4cb20fc32d4305a668bf5', 'Sink: Writer', '0', 'cc99aba64d6d367c49a954a2fdb2cfd8', '1', '1798370466053', '9223372036854775807', '9223372036854775807', NULL);
INSERT INTO dirty_data_writer VALUES ('8', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', '1bca7fd3fe4ea6a44af450d0a123c279', 'Sink: Writer', '0', 'cc99aba64d6d367c49a954a2fdb2cfd8', '1', '1798370466304', '9223372036854775807', '9223372036854775807', NULL);
INSERT INTO dirty_data_writer VALUES ('9', '46f7679d9ece37ddbe7b518e946da70f', '46f7679d9ece37ddbe7b518e946da70f', '645a7fb14c00ac558f7653c3f3c28de9', 'released', 'a0bcbe636c3291fd3f45c25deb2b0823', 'parse', '0', 'cc99aba64d6d367c49a954a2fdb2cfd8', '1', '1798370466521', '9223372036854775807', '9223372036854775807', NULL);

INSERT INTO dirty_data_cause VALUES ('-8607623741460158522', 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation', '\n	at com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping.translateException(SQLExceptionsMapping.java:96)\n	at com.mysql.cj.jdbc.ClientPreparedStatement.executeInternal(ClientPreparedStatement.java:988)\n	at com.mysql.cj.jdbc.ClientPreparedStatement.executeUpdateInternal(ClientPreparedStatement.java:1166)\n	at com.mysql.cj.jdbc.ClientPreparedStatement.executeUpdateInternal(ClientPreparedStatement.java:1101)\n	at com.mysql.cj.jdbc.ClientPreparedStatement.executeLargeUpdate(ClientPreparedStatement.java:1448)\n	at com.mysql.cj.jdbc.ClientPreparedStatement.executeBatchWithMultiValuesClause(ClientPreparedStatement.java:743)\n	at com.mysql.cj.jdbc.ClientPreparedStatement.executeBatchInternal(ClientPreparedStatement.java:456)\n	at com.mysql.cj.jdbc.StatementImpl.executeBatch(StatementImpl.java:860)\n	at io.github.flinkdirty.jdbc.JdbcBatchWriter.execute(JdbcBatchWriter.java:123)\n	at io.github.flinkdirty.jdbc.JdbcBatchWriter.writeBatch(JdbcBatchWriter.java:62)\n	at io.github.flinkdirty.jdbc.PrimaryFollower.writeBatch(PrimaryFollower.java:24)\n	at io.github.flinkdirty.sink.Isolation.lambda$writeWithRetries$0(Isolation.java:63)\n	at io.github.flinkdirty.internal.retry.Retries.run(Retries.java:59)\n	at io.github.flinkdirty.sink.Isolation.writeWithRetries(Isolation.java:62)\n	at io.github.flinkdirty.sink.Isolation$1.write(Isolation.java:44)\n	at io.github.flinkdirty.internal.retry.Bisection.write(Bisection.java:44)\n	at io.github.flinkdirty.sink.Isolation.write(Isolation.java:39)\n	at io.github.flinkdirty.sink.IsolatingWriter.writeBuffer(IsolatingWriter.java:121)\n	at io.github.flinkdirty.sink.IsolatingWriter.write(IsolatingWriter.java:66)\n	at org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperator.processElement(SinkWriterOperator.java:166)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.ChainingOutput.collectAndCheckIfChained(ChainingOutput.java:90)\n	at org.apache.flink.streaming.runtime.tasks.ChainingOutput.collectAndCheckIfChained(ChainingOutput.java:40)\n	at org.apache.flink.streaming.runtime.tasks.BroadcastingOutputCollector.collect(BroadcastingOutputCollector.java:83)\n	at org.apache.flink.streaming.runtime.tasks.BroadcastingOutputCollector.collect(BroadcastingOutputCollector.java:34)\n	at io.github.flinkdirty.guard.GuardedMap.processElement(GuardedMap.java:28)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:29)\n	at org.apache.flink.streaming.api.operators.StreamMap.processElement(StreamMap.java:38)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:29)\n	at org.apache.flink.streaming.runtime.tasks.SourceOperatorStreamTask$AsyncDataOutputToOutput.emitRecord(SourceOperatorStreamTask.java:310)\n	at org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks.collect(SourceOutputWithWatermarks.java:110)\n	at org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks.collect(SourceOutputWithWatermarks.java:101)\n	at org.apache.flink.api.connector.source.lib.util.IteratorSourceReaderBase.pollNext(IteratorSourceReaderBase.java:103)\n	at org.apache.flink.streaming.api.operators.SourceOperator.emitNext(SourceOperator.java:443)\n	at org.apache.flink.streaming.runtime.io.StreamTaskSourceInput.emitNext(StreamTaskSourceInput.java:68)\n	at org.apache.flink.streaming.runtime.io.StreamOneInputProcessor.processInput(StreamOneInputProcessor.java:65)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.processInput(StreamTask.java:638)\n	at org.apache.flink.streaming.runtime.tasks.mailbox.MailboxProcessor.runMailboxLoop(MailboxProcessor.java:231)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.runMailboxLoop(StreamTask.java:973)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.invoke(StreamTask.java:917)\n	at org.apache.flink.runtime.taskmanager.Task.runWithSystemExitMonitoring(Task.java:970)\n	at org.apache.flink.runtime.taskmanager.Task.restoreAndInvoke(Task.java:949)\n	at org.apache.flink.runtime.taskmanager.Task.doRun(Task.java:763)\n	at org.apache.flink.runtime.taskmanager.Task.run(Task.java:575)\n	at java.base/java.lang.Thread.run(Thread.java:840)');
INSERT INTO dirty_data_cause VALUES ('1392093258047292901', 'io.github.flinkdirty.failure.BadRecordException', '\n	at io.github.flinkdirty.guard.Rule.lambda$require$1917a103$1(Rule.java:33)\n	at io.github.flinkdirty.guard.GuardedWriter.write(GuardedWriter.java:33)\n	at org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperator.processElement(SinkWriterOperator.java:166)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.ChainingOutput.collectAndCheckIfChained(ChainingOutput.java:90)\n	at org.apache.flink.streaming.runtime.tasks.ChainingOutput.collectAndCheckIfChained(ChainingOutput.java:40)\n	at org.apache.flink.streaming.runtime.tasks.BroadcastingOutputCollector.collect(BroadcastingOutputCollector.java:83)\n	at org.apache.flink.streaming.runtime.tasks.BroadcastingOutputCollector.collect(BroadcastingOutputCollector.java:34)\n	at io.github.flinkdirty.guard.GuardedMap.processElement(GuardedMap.java:28)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:29)\n	at org.apache.flink.streaming.api.operators.StreamMap.processElement(StreamMap.java:38)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:29)\n	at org.apache.flink.streaming.runtime.tasks.SourceOperatorStreamTask$AsyncDataOutputToOutput.emitRecord(SourceOperatorStreamTask.java:310)\n	at org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks.collect(SourceOutputWithWatermarks.java:110)\n	at org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks.collect(SourceOutputWithWatermarks.java:101)\n	at org.apache.flink.api.connector.source.lib.util.IteratorSourceReaderBase.pollNext(IteratorSourceReaderBase.java:111)\n	at org.apache.flink.streaming.api.operators.SourceOperator.emitNext(SourceOperator.java:443)\n	at org.apache.flink.streaming.runtime.io.StreamTaskSourceInput.emitNext(StreamTaskSourceInput.java:68)\n	at org.apache.flink.streaming.runtime.io.StreamOneInputProcessor.processInput(StreamOneInputProcessor.java:65)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.processInput(StreamTask.java:638)\n	at org.apache.flink.streaming.runtime.tasks.mailbox.MailboxProcessor.runMailboxLoop(MailboxProcessor.java:231)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.runMailboxLoop(StreamTask.java:973)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.invoke(StreamTask.java:917)\n	at org.apache.flink.runtime.taskmanager.Task.runWithSystemExitMonitoring(Task.java:970)\n	at org.apache.flink.runtime.taskmanager.Task.restoreAndInvoke(Task.java:949)\n	at org.apache.flink.runtime.taskmanager.Task.doRun(Task.java:763)\n	at org.apache.flink.runtime.taskmanager.Task.run(Task.java:575)\n	at java.base/java.lang.Thread.run(Thread.java:840)');
INSERT INTO dirty_data_cause VALUES ('8060726679567458737', 'java.lang.NumberFormatException', '\n	at java.base/java.lang.NumberFormatException.forInputString(NumberFormatException.java:67)\n	at java.base/java.lang.Long.parseLong(Long.java:711)\n	at java.base/java.lang.Long.parseLong(Long.java:836)\n	at io.github.flinkdirty.e2e.jobs.Jobs.lambda$parsed$cc08f705$1(Jobs.java:274)\n	at io.github.flinkdirty.guard.GuardedMap.processElement(GuardedMap.java:22)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:29)\n	at org.apache.flink.streaming.api.operators.StreamMap.processElement(StreamMap.java:38)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:29)\n	at org.apache.flink.streaming.runtime.tasks.SourceOperatorStreamTask$AsyncDataOutputToOutput.emitRecord(SourceOperatorStreamTask.java:310)\n	at org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks.collect(SourceOutputWithWatermarks.java:110)\n	at org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks.collect(SourceOutputWithWatermarks.java:101)\n	at org.apache.flink.api.connector.source.lib.util.IteratorSourceReaderBase.pollNext(IteratorSourceReaderBase.java:103)\n	at org.apache.flink.streaming.api.operators.SourceOperator.emitNext(SourceOperator.java:443)\n	at org.apache.flink.streaming.runtime.io.StreamTaskSourceInput.emitNext(StreamTaskSourceInput.java:68)\n	at org.apache.flink.streaming.runtime.io.StreamOneInputProcessor.processInput(StreamOneInputProcessor.java:65)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.processInput(StreamTask.java:638)\n	at org.apache.flink.streaming.runtime.tasks.mailbox.MailboxProcessor.runMailboxLoop(MailboxProcessor.java:231)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.runMailboxLoop(StreamTask.java:973)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.invoke(StreamTask.java:917)\n	at org.apache.flink.runtime.taskmanager.Task.runWithSystemExitMonitoring(Task.java:970)\n	at org.apache.flink.runtime.taskmanager.Task.restoreAndInvoke(Task.java:949)\n	at org.apache.flink.runtime.taskmanager.Task.doRun(Task.java:763)\n	at org.apache.flink.runtime.taskmanager.Task.run(Task.java:575)\n	at java.base/java.lang.Thread.run(Thread.java:840)');
INSERT INTO dirty_data_cause VALUES ('8594685379840134459', 'io.github.flinkdirty.failure.BadRecordException', '\n	at io.github.flinkdirty.guard.Rule.lambda$require$1917a103$1(Rule.java:33)\n	at io.github.flinkdirty.guard.GuardedWriter.write(GuardedWriter.java:33)\n	at org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperator.processElement(SinkWriterOperator.java:166)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.ChainingOutput.collectAndCheckIfChained(ChainingOutput.java:90)\n	at org.apache.flink.streaming.runtime.tasks.ChainingOutput.collectAndCheckIfChained(ChainingOutput.java:40)\n	at org.apache.flink.streaming.runtime.tasks.BroadcastingOutputCollector.collect(BroadcastingOutputCollector.java:83)\n	at org.apache.flink.streaming.runtime.tasks.BroadcastingOutputCollector.collect(BroadcastingOutputCollector.java:34)\n	at io.github.flinkdirty.guard.GuardedMap.processElement(GuardedMap.java:28)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:29)\n	at org.apache.flink.streaming.api.operators.StreamMap.processElement(StreamMap.java:38)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.pushToOperator(CopyingChainingOutput.java:75)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:50)\n	at org.apache.flink.streaming.runtime.tasks.CopyingChainingOutput.collect(CopyingChainingOutput.java:29)\n	at org.apache.flink.streaming.runtime.tasks.SourceOperatorStreamTask$AsyncDataOutputToOutput.emitRecord(SourceOperatorStreamTask.java:310)\n	at org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks.collect(SourceOutputWithWatermarks.java:110)\n	at org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks.collect(SourceOutputWithWatermarks.java:101)\n	at org.apache.flink.api.connector.source.lib.util.IteratorSourceReaderBase.pollNext(IteratorSourceReaderBase.java:103)\n	at org.apache.flink.streaming.api.operators.SourceOperator.emitNext(SourceOperator.java:443)\n	at org.apache.flink.streaming.runtime.io.StreamTaskSourceInput.emitNext(StreamTaskSourceInput.java:68)\n	at org.apache.flink.streaming.runtime.io.StreamOneInputProcessor.processInput(StreamOneInputProcessor.java:65)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.processInput(StreamTask.java:638)\n	at org.apache.flink.streaming.runtime.tasks.mailbox.MailboxProcessor.runMailboxLoop(MailboxProcessor.java:231)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.runMailboxLoop(StreamTask.java:973)\n	at org.apache.flink.streaming.runtime.tasks.StreamTask.invoke(StreamTask.java:917)\n	at org.apache.flink.runtime.taskmanager.Task.runWithSystemExitMonitoring(Task.java:970)\n	at org.apache.flink.runtime.taskmanager.Task.restoreAndInvoke(Task.java:949)\n	at org.apache.flink.runtime.taskmanager.Task.doRun(Task.java:763)\n	at org.apache.flink.runtime.taskmanager.Task.run(Task.java:575)\n	at java.base/java.lang.Thread.run(Thread.java:840)');

INSERT INTO dirty_data_entry VALUES ('1', '1', '0', '1392093258047292901', '1798370463025', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '10001', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '2', '0', '8594685379840134459', '1798370463305', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '10501', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '3', '0', '8594685379840134459', '1798370463700', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '11001', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '4', '0', '8594685379840134459', '1798370464149', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '11501', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '5', '1', '8594685379840134459', '1798370465027', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '12001', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '6', '1', '8594685379840134459', '1798370465247', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '12501', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '7', '1', '8594685379840134459', '1798370466814', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '13001', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '8', '1', '8594685379840134459', '1798370467006', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '13501', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '9', '2', '8594685379840134459', '1798370467687', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '14001', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('1', '10', '2', '8594685379840134459', '1798370467898', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '14501', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('2', '1', '0', '1392093258047292901', '1798370463034', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '1', 'json', '1', '0', 'discarded', '0');
INSERT INTO dirty_data_entry VALUES ('2', '2', '0', '8594685379840134459', '1798370463298', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '501', 'json', '3', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('2', '3', '0', '8594685379840134459', '1798370463642', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '1001', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('2', '4', '0', '8594685379840134459', '1798370464003', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '1501', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('2', '5', '1', '8594685379840134459', '1798370465006', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '2001', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('2', '6', '1', '8594685379840134459', '1798370465213', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '2501', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('3', '1', '0', '-8607623741460158522', '1798370463492', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '2', 'json', '1', '0', 'replayed', '2');
INSERT INTO dirty_data_entry VALUES ('3', '2', '0', '-8607623741460158522', '1798370463827', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '502', 'json', '3', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('3', '3', '0', '-8607623741460158522', '1798370464000', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '1002', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('3', '4', '0', '-8607623741460158522', '1798370464348', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '1502', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('3', '5', '1', '-8607623741460158522', '1798370465187', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '2002', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('3', '6', '1', '-8607623741460158522', '1798370465384', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '2502', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '1', '0', '-8607623741460158522', '1798370463532', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '10002', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '2', '0', '-8607623741460158522', '1798370463860', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '10502', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '3', '0', '-8607623741460158522', '1798370464033', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '11002', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '4', '0', '-8607623741460158522', '1798370464402', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '11502', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '5', '1', '-8607623741460158522', '1798370465230', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '12002', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '6', '1', '-8607623741460158522', '1798370465371', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '12502', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '7', '1', '-8607623741460158522', '1798370466976', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '13002', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '8', '1', '-8607623741460158522', '1798370467228', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '13502', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '9', '2', '-8607623741460158522', '1798370467815', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '14002', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('4', '10', '2', '-8607623741460158522', '1798370467974', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '14502', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('5', '1', '0', '8060726679567458737', '1798370463265', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x500"', '500', 'json', '3', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('5', '2', '0', '8060726679567458737', '1798370463603', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x1000"', '1000', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('5', '3', '0', '8060726679567458737', '1798370464003', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x1500"', '1500', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('5', '4', '1', '8060726679567458737', '1798370464993', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x2000"', '2000', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('5', '5', '1', '8060726679567458737', '1798370465207', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x2500"', '2500', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '1', '0', '8060726679567458737', '1798370463268', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x10500"', '10500', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '2', '0', '8060726679567458737', '1798370463682', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x11000"', '11000', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '3', '0', '8060726679567458737', '1798370464126', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x11500"', '11500', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '4', '1', '8060726679567458737', '1798370464996', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x12000"', '12000', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '5', '1', '8060726679567458737', '1798370465243', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x12500"', '12500', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '6', '1', '8060726679567458737', '1798370466794', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x13000"', '13000', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '7', '1', '8060726679567458737', '1798370466989', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x13500"', '13500', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '8', '2', '8060726679567458737', '1798370467668', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x14000"', '14000', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('6', '9', '2', '8060726679567458737', '1798370467897', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x14500"', '14500', 'json', '5', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('7', '1', '1', '8594685379840134459', '1798370466824', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '2001', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('7', '2', '1', '8594685379840134459', '1798370467099', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '2501', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('7', '3', '2', '8594685379840134459', '1798370467796', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '3001', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('7', '4', '2', '8594685379840134459', '1798370467797', 'sink', 'n', NULL, 'io.github.flinkdirty.failure.BadRecordException: n is unlucky', '3501', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('8', '1', '1', '-8607623741460158522', '1798370467008', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '2002', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('8', '2', '1', '-8607623741460158522', '1798370467241', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '2502', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('8', '3', '2', '-8607623741460158522', '1798370467900', 'sink', 'v', NULL, 'com.mysql.cj.jdbc.exceptions.MysqlDataTruncation: Data truncation: Out of range value for column \'v\' at row 1', '3002', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('9', '1', '1', '8060726679567458737', '1798370466813', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x2000"', '2000', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('9', '2', '1', '8060726679567458737', '1798370467067', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x2500"', '2500', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('9', '3', '2', '8060726679567458737', '1798370467691', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x3000"', '3000', 'json', '4', '0', 'open', '0');
INSERT INTO dirty_data_entry VALUES ('9', '4', '2', '8060726679567458737', '1798370467797', 'parse', NULL, NULL, 'java.lang.NumberFormatException: For input string: "x3500"', '3500', 'json', '4', '0', 'open', '0');

INSERT INTO dirty_data_lineage VALUES ('1', '0my5rc73xc9v5ji6', '{"version":1,"id":"0my5rc73xc9v5ji6","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"9937a72f4db4cb20fc32d4305a668bf5","operator":"Sink: Writer","subtask":1,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":0,"restored":0}');
INSERT INTO dirty_data_lineage VALUES ('2', '0my5rc740c9v5ji7', '{"version":1,"id":"0my5rc740c9v5ji7","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"9937a72f4db4cb20fc32d4305a668bf5","operator":"Sink: Writer","subtask":0,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":0,"restored":0}');
INSERT INTO dirty_data_lineage VALUES ('3', '0my5rc9bnc9v5ji8', '{"version":1,"id":"0my5rc9bnc9v5ji8","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"1bca7fd3fe4ea6a44af450d0a123c279","operator":"Sink: Writer","subtask":0,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":0,"restored":0}');
INSERT INTO dirty_data_lineage VALUES ('4', '0my5rc9bhc9v5ji9', '{"version":1,"id":"0my5rc9bhc9v5ji9","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"1bca7fd3fe4ea6a44af450d0a123c279","operator":"Sink: Writer","subtask":1,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":0,"restored":0}');
INSERT INTO dirty_data_lineage VALUES ('5', '0my5rc9opc9v5jia', '{"version":1,"id":"0my5rc9opc9v5jia","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"a0bcbe636c3291fd3f45c25deb2b0823","operator":"parse","subtask":0,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":0,"restored":0}');
INSERT INTO dirty_data_lineage VALUES ('6', '0my5rc9q3c9v5jib', '{"version":1,"id":"0my5rc9q3c9v5jib","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"a0bcbe636c3291fd3f45c25deb2b0823","operator":"parse","subtask":1,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":0,"restored":0}');
INSERT INTO dirty_data_lineage VALUES ('7', '0my5rccg5c9v5jic', '{"version":1,"id":"0my5rccg5c9v5jic","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"9937a72f4db4cb20fc32d4305a668bf5","operator":"Sink: Writer","subtask":0,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":1,"restored":1,"origin":{"checkpoint":1,"parents":["0my5rc740c9v5ji7"],"runKey":"46f7679d9ece37ddbe7b518e946da70f"}}');
INSERT INTO dirty_data_lineage VALUES ('8', '0my5rccn4c9v5jid', '{"version":1,"id":"0my5rccn4c9v5jid","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"1bca7fd3fe4ea6a44af450d0a123c279","operator":"Sink: Writer","subtask":0,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":1,"restored":1,"origin":{"checkpoint":1,"parents":["0my5rc9bnc9v5ji8"],"runKey":"46f7679d9ece37ddbe7b518e946da70f"}}');
INSERT INTO dirty_data_lineage VALUES ('9', '0my5rcct5c9v5jie', '{"version":1,"id":"0my5rcct5c9v5jie","jobId":"645a7fb14c00ac558f7653c3f3c28de9","jobName":"released","jobKey":"46f7679d9ece37ddbe7b518e946da70f","runKey":"46f7679d9ece37ddbe7b518e946da70f","operatorId":"a0bcbe636c3291fd3f45c25deb2b0823","operator":"parse","subtask":0,"parallelism":2,"graphId":"cc99aba64d6d367c49a954a2fdb2cfd8","attempt":1,"restored":1,"origin":{"checkpoint":1,"parents":["0my5rc9opc9v5jia"],"runKey":"46f7679d9ece37ddbe7b518e946da70f"}}');

