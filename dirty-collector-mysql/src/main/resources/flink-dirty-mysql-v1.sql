-- The tables of flink-dirty, format version 1. The MySQL collector runs this file itself.
-- Where jobs may not create tables, run it once by hand; for another dirty-data.jdbc.table,
-- replace the name after each opening backtick.

CREATE TABLE IF NOT EXISTS `dirty_data_format` (
  version INT NOT NULL PRIMARY KEY
) ENGINE = InnoDB;

INSERT IGNORE INTO `dirty_data_format` VALUES (1);

-- One row for each open of a subtask.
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
  -- Entries of this epoch and later were replayed by a successor.
  cutoff_epoch  BIGINT NOT NULL DEFAULT 9223372036854775807,
  -- The cut-off that failovers within the run have set. A resume sets a lower one, which can be undone.
  restart_epoch BIGINT NOT NULL DEFAULT 9223372036854775807,
  limit_reached TEXT NULL,
  KEY by_job_key (job_key),
  KEY by_run (run_key, operator_id),
  KEY by_job_id (job_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_general_ci;

-- One row for each distinct stack trace.
CREATE TABLE IF NOT EXISTS `dirty_data_cause` (
  id              BIGINT NOT NULL PRIMARY KEY,
  exception_class TEXT NOT NULL,
  stack_trace     MEDIUMTEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_general_ci;

-- One row for each entry. The key rises, and makes a repeated insert harmless.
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
  -- Also a version: a replay marks an entry only if this is still what it read.
  failed_replays  INT NOT NULL DEFAULT 0,
  PRIMARY KEY (writer_id, seq)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_general_ci;

-- Every entry ever stored; live is 0 for those that a restart has replayed.
CREATE SQL SECURITY INVOKER VIEW `dirty_data_history` AS
SELECT
  w.job_id,
  w.job_name,
  w.operator_name,
  CONCAT(
    IF(e.payload_kind = 'withheld', '[withheld]', ''),
    -- Is it UTF-8? In an INSERT ... SELECT, MariaDB fails on converting bytes that are not, so it
    -- first looks for a byte above 7F outside a valid sequence. Only MariaDB reads that comment.
    IF(/*M! e.payload NOT REGEXP REPLACE(
         '(?:[%C2-%DF]|%E0[%A0-%BF]|[%E1-%EC%EE%EF][%80-%BF]|%ED[%80-%9F]'
         '|(?:%F0[%90-%BF]|[%F1-%F3][%80-%BF]|%F4[%80-%8F])[%80-%BF])[%80-%BF](*SKIP)(*FAIL)'
         '|[%80-%FF]', '%', CONCAT(CHAR(92), 'x')) AND */
       CAST(CONVERT(e.payload USING utf8mb4) AS BINARY) = e.payload,
       CONCAT(
         CONVERT(e.payload USING utf8mb4),
         IF(e.payload_size > LENGTH(e.payload), CONCAT('...[cut from ', e.payload_size, ' bytes]'), '')),
       -- Hex doubles the size, and a result above max_allowed_packet would be NULL.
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

-- Each dirty record once. Created last: where it exists, all the above does.
CREATE SQL SECURITY INVOKER VIEW `dirty_data` AS
SELECT
  job_id, job_name, operator_name, dirty_data, error_message, field_name, create_time,
  stage, position, exception_class, message, payload, payload_kind, payload_size,
  fatal, status, failed_replays, subtask, writer_id, seq
FROM `dirty_data_history`
WHERE live;
