<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.qdag</groupId>
    <artifactId>qdag-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>qdag-benchmarks</artifactId>
  <description>JMH benchmarks beside real peers. Not published.</description>

  <properties>
    <jmh.version>1.37</jmh.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-duckdb</artifactId>
    </dependency>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-jq</artifactId>
    </dependency>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-sketches</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>net.thisptr</groupId>
      <artifactId>jackson-jq</artifactId>
      <version>1.6.2</version>
    </dependency>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-gateway</artifactId>
    </dependency>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-pinot</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.linkedin.parseq</groupId>
      <artifactId>parseq</artifactId>
      <version>4.0.1</version>
      <exclusions>
        <!-- Support for ParSeq's own tests, which its engine does not use. -->
        <exclusion>
          <groupId>com.linkedin.parseq</groupId>
          <artifactId>parseq-test-api</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-runs</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dbos</groupId>
      <artifactId>transact</artifactId>
      <version>1.1.0-m6</version>
    </dependency>
    <!-- The peer runs on Jackson 2. Its own version is old, and it should have every improvement since. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Appended, so that the lint profile's processors stay on the path. -->
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>classpath</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
