<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.flinkdirty</groupId>
    <artifactId>flink-dirty</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>dirty-e2e-flink-1.18</artifactId>
  <description>Shows that the newest Flink that is too old is refused by name.</description>

  <properties>
    <unpublished>true</unpublished>
    <flink.version>1.18.1</flink.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
