package dev.sluice.common.model;

import java.util.Map;

/**
 * The ledger's clock and its position in each partition, read together.
 *
 * @param now epoch milliseconds
 */
public record Progress(long now, Map<Integer, Position> positions) {}
