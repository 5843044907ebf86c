-- Loads bechdel/movies.csv, of FiveThirtyEight's public data, into MySQL with SQL alone.
-- Put the file into the working directory, and create the target in the database `demo`:
--
--   CREATE TABLE movies (
--     imdb CHAR(9) PRIMARY KEY, year INT NOT NULL, title VARCHAR(100) NOT NULL,
--     budget INT NOT NULL, domgross INT NOT NULL, intgross INT NOT NULL,
--     `domgross_2013$` INT NOT NULL, `intgross_2013$` INT NOT NULL);

SET 'dirty-data.output-type' = 'mysql';
SET 'dirty-data.jdbc.url' = 'jdbc:mysql://127.0.0.1:3306/demo';
SET 'dirty-data.jdbc.username' = 'root';
SET 'dirty-data.max-rows' = '100';

CREATE TABLE movies_csv (
  `year` INT, imdb STRING NOT NULL, title STRING, test STRING, clean_test STRING, `binary` STRING,
  budget BIGINT, domgross BIGINT, intgross BIGINT, code STRING,
  `budget_2013$` BIGINT, `domgross_2013$` BIGINT, `intgross_2013$` BIGINT,
  period_code STRING, decade_code STRING
) WITH (
  'connector' = 'dirty',
  'dirty.connector' = 'filesystem',
  'dirty.skip-header' = 'true',
  'dirty.strict' = 'true',
  'path' = 'movies.csv',
  'format' = 'csv'
);

CREATE TABLE movies (
  imdb STRING, `year` INT, title STRING, budget BIGINT, domgross BIGINT, intgross BIGINT,
  `domgross_2013$` BIGINT, `intgross_2013$` BIGINT,
  PRIMARY KEY (imdb) NOT ENFORCED
) WITH (
  'connector' = 'dirty-jdbc',
  'url' = 'jdbc:mysql://127.0.0.1:3306/demo',
  'table-name' = 'movies',
  'username' = 'root'
);

INSERT INTO movies
SELECT imdb, `year`, title, budget, domgross, intgross, `domgross_2013$`, `intgross_2013$`
FROM movies_csv;
