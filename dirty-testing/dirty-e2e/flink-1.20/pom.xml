<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.flinkdirty</groupId>
    <artifactId>dirty-e2e</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>dirty-e2e-flink-1.20</artifactId>

  <properties>
    <e2e.tests>CompatibilityIT,LinkageIT,ReleasedDataIT</e2e.tests>
    <flink.version>${flink1.version}</flink.version>
    <flink-kafka.version>3.4.0-1.20</flink-kafka.version>
    <flink.distribution>1.20.1</flink.distribution>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
