<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.flinkdirty</groupId>
    <artifactId>flink-dirty</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>dirty-collector-log</artifactId>
  <description>Writes dirty records to the task log.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-contracts</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
