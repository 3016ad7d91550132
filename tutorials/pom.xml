<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>edk-tutorials</artifactId>
  <name>EDK tutorials</name>
  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- A row's fields are read by reflection, and replace those that they hide. -->
    <errorprone.flags>${errorprone.base} -Xep:UnusedVariable:OFF -Xep:HidingField:OFF</errorprone.flags>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.edk</groupId>
      <artifactId>edk-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
  <build>
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.edk</groupId>
              <artifactId>edk-codegen</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
          <includes>
            <include>*/*.java</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <workingDirectory>${project.build.directory}/page</workingDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
