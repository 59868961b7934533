<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sluice-reconciler</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-ledger</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-reserver</artifactId>
    </dependency>
  <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-local</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
