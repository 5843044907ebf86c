<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.flinkdirty</groupId>
    <artifactId>flink-dirty</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>dirty-e2e-jobs</artifactId>
  <description>The job jar that the end-to-end tests submit, shaded as a user would shade it.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-collector-mysql</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-sink-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-collector-filesystem</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-collector-kafka</artifactId>
    </dependency>
    <!-- No job here can use it, being compiled against 2.x. It is in the jar for LinkageIT. -->
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-flink1</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-files</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-base</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-kafka</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.github.flinkdirty</groupId>
      <artifactId>dirty-test-support</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>jobs</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
      <!-- What goes into Flink's lib folder where the job's jar is not shaded. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <overWriteSnapshots>true</overWriteSnapshots>
              <stripVersion>true</stripVersion>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
