<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.edk</groupId>
    <artifactId>edk-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>edk-tests</artifactId>
  <name>EDK tests</name>
  <description>The tests that need the processor and real engines. Those tagged &quot;engine&quot; run on both.</description>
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
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.edk</groupId>
      <artifactId>edk-spark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.poi</groupId>
      <artifactId>poi-ooxml</artifactId>
      <version>5.4.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <version>3.5.11</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.3.232</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>3.6.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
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
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <forkCount>2</forkCount>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>spark</excludedGroups>
              <!-- No result may depend on the machine's zone or locale. -->
              <argLine>-Xss16m -Duser.timezone=Asia/Kathmandu -Duser.language=tr -Duser.country=TR</argLine>
            </configuration>
          </execution>
          <execution>
            <id>spark</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>engine | spark</groups>
              <reportNameSuffix>spark</reportNameSuffix>
              <systemPropertyVariables>
                <edk.engine>spark</edk.engine>
              </systemPropertyVariables>
              <environmentVariables>
                <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
              </environmentVariables>
              <argLine>${spark.argLine} -Duser.timezone=America/St_Johns</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
