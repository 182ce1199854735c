package dev.ora2cass.reconcile;

import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.source.Slice;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.source.SourceTable;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * Stands in for lookups that the source cannot make, or that did not find what it has. It reads the
 * slices that hold some keys once, and keeps those keys' rows, which must be asked for in order.
 */
final class SliceCopy implements SourceTable, AutoCloseable {
  private static final int FILTER_BITS = 1 << 26;

  private final Table table;
  private final Sorter<Tuple> rows;
  private final Cursor<Tuple> sorted;

  SliceCopy(TablePlan plan, TaskContext context, Cursor<Fingerprint> keys) {
    table = plan.layout().logical();
    rows = new Sorter<>(table::comparePartitions, Tuple.CODEC);
    BitSet slices = new BitSet();
    // A key that only shares its bit costs room, and is skipped later.

    BitSet filter = new BitSet();
    int mask = plan.slots(FILTER_BITS) - 1;
    keys.forEach(
        print -> {
          if (print.origin() != Fingerprint.Origin.TARGET) {
            boolean anySlice = print.origin() == Fingerprint.Origin.NAMED;
            slices.set(
                anySlice ? 0 : print.slice(),
                anySlice ? plan.slicing().slices().size() : print.slice() + 1);
            filter.set((int) print.token() & mask);
          }
        });
    int size = table.partitionKey().size();
    Consumer<Tuple> keep =
        row -> {
          context.tick();
          if (row.firstNull(0, size) < 0 && filter.get((int) table.token(row) & mask)) {
            rows.add(row);
          }
        };
    // With no snapshot to compare at, a key that is gone proves nothing unless the keys are stable.
    boolean twice = context.snapshot().id() == null && !plan.slicing().plainKey();
    try {
      sorted =
          slices.isEmpty()
              ? rows.sorted()
              : context
                  .source(plan.extract())
                  .at(
                      context.snapshot(),
                      reader -> {
                        rows.clear();
                        for (int slice : slices.stream().toArray()) {
                          Slice range = plan.slicing().slices().get(slice);
                          if (twice) {
                            StableKeys.readTwice(plan, reader, range, context, keep);
                          } else {
                            reader.read(range, keep);
                          }
                        }
                        return rows.sorted();
                      });
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  @Override
  public <T> T at(Snapshot snapshot, Transaction<T> attempt) {
    try {
      return attempt.run(
          (slice, out) -> ((Slice.Keys) slice).keys().forEach(key -> take(key, out)));
    } catch (SQLException e) {
      throw new IllegalStateException("A copy sends no SQL", e);
    }
  }

  private void take(Tuple key, Consumer<Tuple> out) {
    while (sorted.hasNext() && table.comparePartitions(sorted.peek(), key) <= 0) {
      Tuple row = sorted.next();
      if (table.samePartition(row, key)) {
        out.accept(row);
      }
    }
  }

  @Override
  public void close() {
    rows.close();
  }
}
