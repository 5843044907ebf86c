<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.flinkdirty</groupId>
    <artifactId>flink-dirty</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>dirty-flink1</artifactId>
  <description>Guards sink functions of Flink 1.19 and 1.20.</description>

  <properties>
    <flink.version>${flink1.version}</flink.version>
  </properties>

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
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-clients</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-collector-log</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
