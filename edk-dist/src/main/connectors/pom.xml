<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <!-- The connectors' parent in the archive. It leaves out edk-core, which lies in lib and is in no repository. -->
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-parent</artifactId>
    <version>${project.version}</version>
    <relativePath>parent.xml</relativePath>
  </parent>
  <artifactId>edk-connectors</artifactId>
  <packaging>pom</packaging>
</project>
