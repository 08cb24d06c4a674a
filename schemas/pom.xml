<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.slipway</groupId>
    <artifactId>slipway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>slipway-schemas</artifactId>
  <description>JSON Schemas of the files that users write</description>

  <dependencies>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-aws</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-fleet-file</artifactId>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
