<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.qdag</groupId>
    <artifactId>qdag-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>qdag-analysis</artifactId>
  <description>Questions about graphs: lint, drawings, editor schemas, latency estimates and the effects of a change.</description>

  <dependencies>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-core</artifactId>
    </dependency>
    <!-- Only io.qdag.analysis.diff uses it, so a gateway does without it and DuckDB. -->
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-testkit</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.elk</groupId>
      <artifactId>org.eclipse.elk.alg.layered</artifactId>
      <version>0.12.1</version>
    </dependency>
    <!-- ELK's generated option classes need it, but its pom does not say so. -->
    <dependency>
      <groupId>org.eclipse.xtext</groupId>
      <artifactId>org.eclipse.xtext.xbase.lib</artifactId>
      <version>2.42.0</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-privacy</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
