<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-connectors</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>edk-mariadb</artifactId>
  <name>EDK MariaDB driver</name>
  <description>Names the JDBC driver that the tool fetches for MariaDB. It has no code of its own.</description>
  <dependencies>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <version>3.5.11</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
