<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.qdag</groupId>
    <artifactId>qdag-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>qdag-jq</artifactId>
  <description>jq, compiled once to closures, with exact integers and budgets.</description>

  <dependencies>
    <dependency>
      <groupId>io.qdag</groupId>
      <artifactId>qdag-api</artifactId>
    </dependency>
    <!-- A port of Oniguruma, jq's own engine: the same syntax, a stack on the heap, and a time limit. -->
    <dependency>
      <groupId>org.jruby.joni</groupId>
      <artifactId>joni</artifactId>
      <version>2.2.10</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-numbers-gamma</artifactId>
      <version>1.2</version>
    </dependency>
  </dependencies>
</project>
