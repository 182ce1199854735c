package dev.ora2cass.reconcile;

import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.source.Extract;
import dev.ora2cass.source.Slicing;
import java.io.Serializable;
import java.util.List;

/**
 * All that a worker needs to know about one table.
 *
 * @param source the address, user and schema that it is read from
 * @param signature of everything that decides what a slice stores
 * @param few up to this many rows are handled one by one, and more in bulk
 * @param lanes how many tasks can run at once
 */
public record TablePlan(
    Layout layout,
    Extract extract,
    Slicing slicing,
    int maxRowBytes,
    String source,
    String signature,
    int few,
    int lanes)
    implements Serializable {
  public static final int FEW = 100;

  private static final long ROWS_PER_SCAN = 250_000;
  private static final long ROWS_PER_SHARD = 100_000_000;

  public Table table() {
    return layout.stored();
  }

  /** More rows than this are not worth listing or holding one by one. */
  long many() {
    return (long) few * few;
  }

  long storedRows() {
    return slicing.rows() * layout.copies();
  }

  /** How many token ranges the target is read in. */
  int scans() {
    return (int) (storedRows() / ROWS_PER_SCAN / lanes + 1) * lanes;
  }

  /**
   * How many tasks share the comparing. Without an index each would scan the source, so one does.
   */
  int shards() {
    boolean small = storedRows() > 0 && storedRows() < many();
    return small || slicing.lookup() != Slicing.Lookup.INDEXED
        ? 1
        : (int) (storedRows() / ROWS_PER_SHARD / lanes + 1) * lanes;
  }

  /** A power of two, up to {@code most}, with room to keep the keys of one shard well apart. */
  int slots(int most) {
    return (int)
        (storedRows() == 0
            ? most
            : Math.min(most, 16 * Long.highestOneBit(storedRows() / shards() + 1)));
  }

  /** The key under which the source has a stored tuple's rows. */
  Tuple sourceKey(Tuple stored) {
    return layout.regroups()
        ? Tuple.of(0, layout.logical().partitionKeyOf(layout.gather(stored)))
        : new Tuple(0, stored.pick(table().partitionKey().size(), 0, 0));
  }

  TablePlan between(List<String> bounds) {
    return new TablePlan(
        layout, extract, slicing.between(bounds), maxRowBytes, source, signature, few, lanes);
  }
}
