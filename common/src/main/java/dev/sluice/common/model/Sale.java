package dev.sluice.common.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The parts of a sale that never change. Its {@link Rules} can. */
public final class Sale {
  private final String id;
  private final long key;
  private final long salt;
  private final List<String> skus;
  private final List<Lane> lanes;
  private final boolean rehearsal;
  private final Map<String, Integer> items = new HashMap<>();

  /**
   * Describes a sale.
   *
   * @param key a random multiple of {@link Bounds#LANES}; replacing a sale changes it
   * @param salt the secret in its buyers' hashes; replacing a sale keeps it, and so its allow list
   * @param partitions each lane's Kafka partition
   */
  public Sale(
      String id,
      long key,
      long salt,
      List<String> skus,
      List<Integer> partitions,
      boolean rehearsal) {
    this.id = id;
    this.key = key;
    this.salt = salt;
    this.skus = List.copyOf(skus);
    this.rehearsal = rehearsal;
    this.lanes =
        IntStream.range(0, partitions.size())
            .mapToObj(number -> new Lane(key + number, partitions.get(number)))
            .toList();
    for (String sku : skus) {
      items.put(sku, items.size());
    }
  }

  public String id() {
    return id;
  }

  public long key() {
    return key;
  }

  public long salt() {
    return salt;
  }

  public List<Long> laneIds() {
    return lanes.stream().map(Lane::id).toList();
  }

  public List<String> skus() {
    return skus;
  }

  public List<Lane> lanes() {
    return lanes;
  }

  public boolean rehearsal() {
    return rehearsal;
  }

  /** The SKU's position. */
  public int item(String sku) {
    Integer item = items.get(sku);
    if (item == null) {
      throw new Problem(Code.UNKNOWN_SKU, "This sale has no SKU " + Names.quote(sku) + ".");
    }
    return item;
  }

  /** A lane's even share of an item's units. Each item's remainder starts at another lane. */
  public int share(int units, int item, long lane) {
    int place = Math.floorMod(Lane.number(lane) - item, lanes.size());
    return units / lanes.size() + (place < units % lanes.size() ? 1 : 0);
  }

  /** The lane of a buyer, given as the first half of a reservation id. */
  public Lane laneOf(long buyer) {
    return lanes.get(Math.floorMod(buyer, lanes.size()));
  }
}
