<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of Flink and of other libraries it would force on its users. -->
  <groupId>io.github.flinkdirty</groupId>
  <artifactId>dirty-bom</artifactId>
  <version>1.0.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Keeps all artifacts of flink-dirty at one version.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-collector-log</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-collector-mysql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-collector-filesystem</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-collector-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-jdbc-support</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-sink-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-flink1</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.flinkdirty</groupId>
        <artifactId>dirty-sql</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <!-- So that "mvn spotless:apply" knows the prefix in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
