<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>edk-benchmarks</artifactId>
  <name>EDK benchmarks</name>
  <description>Run them with benchmarks/run. The build lints them, and checks the answers to TPC-H.</description>
  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- A row's fields are read by reflection, and replace those that they hide. -->
    <errorprone.flags>${errorprone.base} -Xep:UnusedVariable:OFF -Xep:HidingField:OFF</errorprone.flags>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.edk</groupId>
      <artifactId>edk-codegen</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
    </dependency>
    <dependency>
      <!-- The generator's own is older than Spark's. -->
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
      <version>33.5.0-jre</version>
    </dependency>
    <dependency>
      <groupId>dev.edk</groupId>
      <artifactId>edk-spark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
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
            <include>template/*.java</include>
            <include>suite/*.java</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${spark.argLine}</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- For benchmarks/run. -->
            <id>generator</id>
            <configuration>
              <outputDirectory>${project.build.directory}/generator</outputDirectory>
              <artifactItems>
                <artifactItem>
                  <groupId>io.trino.tpch</groupId>
                  <artifactId>tpch</artifactId>
                </artifactItem>
                <artifactItem>
                  <groupId>com.google.guava</groupId>
                  <artifactId>guava</artifactId>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
