<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>edk-connectors</artifactId>
  <packaging>pom</packaging>
  <name>EDK connectors</name>
  <description>Optional modules. The folder NAME holds edk-NAME, whose pom names only other people's libraries, because the archive fetches by it.</description>
  <modules>
    <module>s3</module>
    <module>iceberg</module>
    <module>delta</module>
  </modules>
  <dependencies>
    <dependency>
      <groupId>dev.edk</groupId>
      <artifactId>edk-core</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- Each module formats its own sources. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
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
              <overWriteReleases>true</overWriteReleases>
              <silent>true</silent>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
