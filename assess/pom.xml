<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heatsink</groupId>
    <artifactId>heatsink-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>heatsink-assess</artifactId>
  <description>Reads traces and probes origins, without a node</description>

  <dependencies>
    <dependency>
      <groupId>dev.heatsink</groupId>
      <artifactId>heatsink-cache-node</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.22.0</version>
    </dependency>
    <dependency>
      <groupId>dev.heatsink</groupId>
      <artifactId>heatsink-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
