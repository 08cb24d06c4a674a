<?xml version="1.0"?>
<!-- Tests log to MODULE/target/test.log, so that the build's own output stays readable. -->
<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>target/test.log</file>
    <append>false</append>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- It would log every byte of an image. -->
  <logger name="org.apache.http" level="WARN"/>
  <!-- It would log each signature in twenty lines. -->
  <logger name="software.amazon" level="INFO"/>
  <root level="DEBUG">
    <appender-ref ref="file"/>
  </root>
</configuration>
