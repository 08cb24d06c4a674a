<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.slipway</groupId>
    <artifactId>slipway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>slipway-fleet-file</artifactId>
  <description>The Fleet document: reading a folder, and keeping a hub as it says</description>

  <dependencies>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-hosts</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-aws</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-hosting</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
