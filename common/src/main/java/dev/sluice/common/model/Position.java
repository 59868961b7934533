package dev.sluice.common.model;

/**
 * How far the ledger has read one partition of the commands topic.
 *
 * @param offset the next record to read
 * @param leaderEpoch of the last record read, or -1
 * @param generation rises whenever the log is read again from its start, which voids older marks
 */
public record Position(
    int partition, String topicId, long offset, int leaderEpoch, int generation) {

  public Position advance(long next, int epoch) {
    return new Position(partition, topicId, next, epoch, generation);
  }

  public Position restart(String topic, long start) {
    return new Position(partition, topic, start, -1, generation + 1);
  }
}
