package dev.ora2cass.history;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What ora2cass left in a table. If the table still has this digest, nobody else has written to it.
 *
 * @param source the address, user and schema that the rows came from
 * @param writeTime the latest that its cells have, in epoch microseconds
 * @param digest null if other writers' values are known to be mixed in
 * @param dirty the digest's buckets that a run has begun to write to, and not finished
 * @param resumption how to go on with the load that made it, if no run has written since
 */
public record Baseline(
    UUID tableId,
    String source,
    long writeTime,
    @Nullable Digest digest,
    Set<Integer> dirty,
    @Nullable Resumption resumption) {

  /** For a table all of which is being written: its one bucket is dirty. */
  public static Baseline unfinished(
      UUID tableId,
      String source,
      long writeTime,
      List<String> columns,
      @Nullable Resumption resumption) {
    Digest none = new Digest(new Digest.Scheme(0, 1), columns, new long[1], Map.of());
    return new Baseline(tableId, source, writeTime, none, Set.of(0), resumption);
  }

  /**
   * The custody that the record claims, before the table is looked at. Times are in microseconds.
   */
  Custody claim(String reader, List<String> columns, long now, long grace) {
    if (!source.equals(reader)) {
      return Custody.OTHER_SOURCE;
    }
    if (digest == null) {
      return Custody.SHARED;
    }
    if (dirty.isEmpty()) {
      return Custody.EXCLUSIVE;
    }
    // The interrupted run never looked at what other writers keep in a column that is new to it.
    if (!digest.columns().containsAll(columns)) {
      return Custody.SHARED;
    }
    return now - writeTime < grace ? Custody.UNFINISHED : Custody.ABANDONED;
  }

  /**
   * Whether a scan of the whole table, which ended at {@code now} in milliseconds, bears it out.
   */
  public boolean matches(Digest scanned, long now) {
    Digest left = requireNonNull(digest);
    return dirty.isEmpty()
        ? left.matches(scanned, now)
        : matches(scanned, IntStream.range(0, left.buckets().length));
  }

  /** Whether a scan of some buckets bears it out. */
  public boolean matches(Digest scanned, IntStream buckets) {
    return requireNonNull(digest)
        .matches(scanned, buckets.filter(bucket -> !dirty.contains(bucket)));
  }
}
