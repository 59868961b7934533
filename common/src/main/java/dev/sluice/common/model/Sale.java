package dev.sluice.common.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The parts of a sale that never change. Its {@link Rules} can. */
public final class Sale {
  private final String id;
  private final long key;
  private final List<String> skus;
  private final List<Lane> lanes;
  private final boolean rehearsal;
  private final Map<String, Integer> items = new HashMap<>();

  /**
   * Describes a sale.
   *
   * @param key a random, secret multiple of {@link Bounds#LANES}; replacing a sale changes it
   * @param partitions each lane's Kafka partition
   */
  public Sale(String id, long key, List<String> skus, List<Integer> partitions, boolean rehearsal) {
    this.id = id;
    this.key = key;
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

  /** The lane of a buyer, given as the first half of a reservation id. */
  public Lane laneOf(long buyer) {
    return lanes.get(Math.floorMod(buyer, lanes.size()));
  }
}
