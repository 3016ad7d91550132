<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-connectors</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>edk-sqlite</artifactId>
  <name>EDK SQLite driver</name>
  <description>Names the JDBC driver that the tool fetches for SQLite. It has no code of its own.</description>
  <dependencies>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.54.1.0</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
