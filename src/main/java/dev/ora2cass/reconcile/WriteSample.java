package dev.ora2cass.reconcile;

import static java.util.Objects.requireNonNull;

import dev.ora2cass.history.TupleHasher;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.target.TargetTable;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A random few of a slice's writes, to be read back. An acknowledged write can still lose to a
 * delete.
 */
final class WriteSample {
  private static final int SIZE = 32;

  private final Table table;
  private final TargetTable target;
  private final long writeTime;

  /** The keys of the tuples with the lowest hashes, by those hashes. */
  private final NavigableMap<Long, Tuple> keys = new TreeMap<>();

  private long highest = Long.MAX_VALUE;

  WriteSample(Table table, TargetTable target, long writeTime) {
    this.table = table;
    this.target = target;
    this.writeTime = writeTime;
  }

  void offer(Tuple tuple, long hash) {
    if (hash < highest && !table.isVacant(tuple)) {
      // A copy lets go of the bytes of the row's values.
      Tuple key =
          new Tuple(
              tuple.relation(),
              tuple.pick(table.relationOf(tuple).keySize(), 0, 0),
              true,
              tuple.expiresAt());
      keys.put(hash, Tuple.fromBytes(key.toBytes()));
      if (keys.size() > SIZE) {
        highest = keys.pollLastEntry().getKey();
      }
    }
  }

  /** Whether each is as it was written, has been written again since, or has expired. */
  boolean isStored() {
    TupleHasher hasher = new TupleHasher(table);
    long[] unused = new long[hasher.columns().size()];
    NavigableMap<Long, Tuple> lacking = new TreeMap<>(keys);
    Map<Tuple, Long> hashes = new TreeMap<>(table::compareKeys);
    keys.forEach((hash, key) -> hashes.put(key, hash));
    TargetRows.find(
        target,
        table,
        keys.values(),
        found -> {
          long hash = requireNonNull(hashes.get(found));
          if (hasher.addTo(unused, found, hasher.key(found)) == hash
              || found.lastWriteTime() > writeTime) {
            lacking.remove(hash);
          }
        });
    return lacking.isEmpty()
        || lacking.values().stream().mapToLong(Tuple::expiresAt).max().orElseThrow()
            <= target.now();
  }
}
