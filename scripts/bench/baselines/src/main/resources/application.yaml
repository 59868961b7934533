server:
  address: 127.0.0.1
  tomcat:
    # A thread for each connection of the load, and no reconnecting after every 100 requests.
    threads.max: 256
    accept-count: 1024
    max-keep-alive-requests: -1
logging.level:
  root: warn
  dev.sluice.baseline: info
spring:
  main.banner-mode: "off"
  mvc.publish-request-handled-events: false
  mvc.formcontent.filter.enabled: false
  servlet.multipart.enabled: false
  sql.init.mode: always
  # More connections would only queue on the hot row.
  datasource.hikari.maximum-pool-size: 4
  data.redis.repositories.enabled: false
  kafka:
    producer:
      acks: all
      batch-size: 64KB
      value-serializer: org.apache.kafka.common.serialization.ByteArraySerializer
    consumer:
      group-id: baseline
      auto-offset-reset: earliest
      max-poll-records: 5000
      fetch-min-size: 256KB
      fetch-max-wait: 50ms
      value-deserializer: org.apache.kafka.common.serialization.ByteArrayDeserializer
    listener.type: batch
