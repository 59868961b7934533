<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <!-- Not the product's parent: the baselines run on the library versions that Spring Boot picks.
       The product's build formats and checks these sources, without needing Spring. -->
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>
  <groupId>dev.sluice</groupId>
  <artifactId>sluice-bench</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>Measures Sluice beside the usual ways to run a flash sale.</description>

  <modules>
    <!-- Built here too, so that nothing has to be installed first. -->
    <module>../../deploy/local</module>
    <module>baselines</module>
    <module>runner</module>
  </modules>

  <properties>
    <java.version>17</java.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
