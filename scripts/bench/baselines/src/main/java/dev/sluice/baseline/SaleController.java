package dev.sluice.baseline;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Opens a sale: stores its stock and copies it to Redis. */
@RestController
class SaleController {
  record Item(String sku, int stock) {}

  record Rules(List<Item> items, @JsonProperty("limit_per_buyer") int limit) {}

  private final JdbcTemplate database;
  private final StringRedisTemplate redis;

  SaleController(JdbcTemplate database, StringRedisTemplate redis) {
    this.database = database;
    this.redis = redis;
  }

  @PutMapping("/v1/sales/{sale}")
  void open(@PathVariable String sale, @RequestBody Rules rules) {
    database.update("INSERT INTO baseline.sales VALUES (?, ?)", sale, rules.limit());
    redis.opsForValue().set(Keys.limit(sale), Integer.toString(rules.limit()));
    for (Item item : rules.items()) {
      database.update(
          "INSERT INTO baseline.items VALUES (?, ?, ?, ?)",
          sale,
          item.sku(),
          item.stock(),
          item.stock());
      redis.opsForValue().set(Keys.stock(sale, item.sku()), Integer.toString(item.stock()));
    }
  }
}
