<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>edk-spark</artifactId>
  <name>EDK Spark engine</name>
  <dependencies>
    <dependency>
      <groupId>dev.edk</groupId>
      <artifactId>edk-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <!-- The launcher's class path. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <prependGroupId>true</prependGroupId>
              <excludeArtifactIds>edk-core,duckdb_jdbc</excludeArtifactIds>
              <overWriteReleases>true</overWriteReleases>
              <silent>true</silent>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
