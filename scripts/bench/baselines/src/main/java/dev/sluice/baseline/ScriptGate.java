package dev.sluice.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.springframework.context.annotation.Profile;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.stereotype.Component;

/** One Lua call for each request, on a shared connection. */
@Component
@Profile("recipe")
class ScriptGate implements Gate {
  private final RedisScript<String> script;
  private final StringRedisTemplate redis;

  ScriptGate(StringRedisTemplate redis) throws IOException {
    this.redis = redis;
    // Given a resource instead of text, Spring checks the file's date under a lock on every call.
    script =
        RedisScript.of(
            new ClassPathResource("lua/claim_order.lua").getContentAsString(UTF_8), String.class);
  }

  @Override
  public Outcome claim(Order order) {
    Object[] quantities =
        order.items().stream().map(line -> Integer.toString(line.quantity())).toArray();
    return Outcome.valueOf(redis.execute(script, Keys.of(order), quantities));
  }
}
