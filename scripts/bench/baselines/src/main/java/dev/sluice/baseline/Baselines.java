package dev.sluice.baseline;

import org.apache.kafka.clients.admin.NewTopic;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.kafka.config.TopicBuilder;

/**
 * The usual ways to run a flash sale, a profile each: {@code recipe}, {@code lock} and {@code
 * update}. They do less than Sluice: no authentication, holds, events or repair.
 */
@SpringBootApplication(proxyBeanMethods = false)
public class Baselines {
  public static void main(String[] args) {
    SpringApplication.run(Baselines.class, args);
  }

  /** One partition gives the largest batches, and one consumer never waits for the hot row. */
  @Bean
  @Profile("!update")
  NewTopic orders(@Value("${orders.topic}") String topic) {
    return TopicBuilder.name(topic).partitions(1).build();
  }

  @Bean(destroyMethod = "shutdown")
  @Profile("lock")
  RedissonClient redisson(@Value("${spring.data.redis.url}") String url) {
    Config config = new Config();
    config.setNettyThreads(Runtime.getRuntime().availableProcessors());
    // Waiting for replicas would cost each lock more calls, and there are none.
    config.setCheckLockSyncedSlaves(false);
    config.useSingleServer().setAddress(url);
    return Redisson.create(config);
  }
}
