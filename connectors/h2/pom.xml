<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-connectors</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>edk-h2</artifactId>
  <name>EDK H2 driver</name>
  <description>Names the JDBC driver that the tool fetches for H2. It has no code of its own.</description>
  <dependencies>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.3.232</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
