<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.flinkdirty</groupId>
    <artifactId>dirty-e2e</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>dirty-e2e-flink-2.2</artifactId>

  <properties>
    <e2e.tests>*IT</e2e.tests>
    <flink.distribution>2.2.0</flink.distribution>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
