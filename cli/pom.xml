<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.slipway</groupId>
    <artifactId>slipway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>slipway-cli</artifactId>
  <description>Commands, progress and output</description>

  <dependencies>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-hosts</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-local-fleet</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-hosting</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-image</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-aws</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>

  <profiles>
    <!-- Gathers the jars that `./slipway` runs. -->
    <profile>
      <id>launcher</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <configuration>
              <outputDirectory>${launcher.directory}/lib</outputDirectory>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputDirectory>${launcher.directory}/lib</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
