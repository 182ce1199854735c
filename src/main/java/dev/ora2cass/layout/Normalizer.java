package dev.ora2cass.layout;

import static java.util.Objects.requireNonNull;

import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Reject;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of a join into tuples of its relations: each master once, before its details. It
 * sees a whole partition before it lets any of it go, so that no row can silently replace another.
 */
public final class Normalizer implements AutoCloseable {
  /** How many rows that share a key are looked at to suggest a better one. */
  private static final int COLLISION_SAMPLE = 100;

  /** Where each source row ends up. */
  public interface Sink {
    /** A logical tuple to be stored. */
    void accept(Tuple tuple);

    /** {@code row} has the shape of the {@link Join}. */
    default void reject(Tuple row, Reject reject) {}

    default void expired() {}
  }

  private final Join join;
  private final Objections objections;
  private final Expiry expiry;
  private final long now;
  private final Sink sink;
  private final Sorter<Tuple> partition;
  private @Nullable Tuple last;

  /** A master waits here until it is known whether it has details. */
  private @Nullable Tuple waitingStatics;

  private @Nullable Tuple waitingRow;
  private boolean staticsTaken;
  private boolean rowTaken;
  private long expiresAt;
  private final Set<List<ByteBuffer>> entriesTaken = new HashSet<>();

  /** Rows that expire by {@code now}, in epoch milliseconds, are not stored. */
  public Normalizer(Layout layout, int maxRowBytes, long now, Sink sink) {
    this.join = new Join(layout.logical());
    this.objections = new Objections(layout, join, maxRowBytes);
    this.expiry = new Expiry(layout.logical(), join.columns());
    this.now = now;
    this.sink = sink;
    this.partition = new Sorter<>(join::compare, Tuple.CODEC);
  }

  /** Takes the next row. Those of one partition must come together, in any order. */
  public void add(Tuple row) {
    if (row.firstNull(0, join.partitionSize) >= 0) {
      reject(row, requireNonNull(objections.to(row)));
      return;
    }
    if (last != null && !join.table.samePartition(last, row)) {
      finish();
    }
    last = row;
    partition.add(row);
  }

  /** Lets the last partition go. */
  public void finish() {
    Disagreements disagreements = new Disagreements(join, partition);
    Cursor<Tuple> rows = partition.sorted();
    for (int ordinal = 0; rows.hasNext(); ordinal++) {
      int staticCell = disagreements.inStatics();
      int rowCell = disagreements.inRow(ordinal);
      String inconsistency =
          staticCell >= 0
              ? objections.inconsistent(staticCell, join.partitionSize)
              : rowCell >= 0 ? objections.inconsistent(rowCell, join.keySize) : null;
      Tuple first = rows.peek();
      do {
        judge(rows, inconsistency);
      } while (rows.hasNext() && join.compareClustering(first, rows.peek()) == 0);
      endRow();
    }
    if (waitingStatics != null && !waitingStatics.allNull(join.keySize, join.regularStart)) {
      releaseStatics(true);
    }
    waitingStatics = null;
    staticsTaken = false;
    last = null;
    partition.clear();
  }

  /** Stores or rejects the next row, and any that share its key. */
  private void judge(Cursor<Tuple> rows, @Nullable String inconsistency) {
    Tuple row = rows.next();
    if (collides(row, rows) && join.tuplesOf(row).isPresent()) {
      rejectCollision(row, rows);
      return;
    }
    String objection = objections.to(row);
    if (objection != null) {
      reject(row, objection);
    } else if (inconsistency != null) {
      reject(row, inconsistency);
    } else {
      store(row);
    }
  }

  private boolean collides(Tuple row, Cursor<Tuple> rows) {
    return rows.hasNext() && join.compare(row, rows.peek()) == 0;
  }

  private void rejectCollision(Tuple first, Cursor<Tuple> rows) {
    List<Tuple> sample = new ArrayList<>(List.of(first));
    for (long bytes = 0;
        sample.size() < COLLISION_SAMPLE && bytes < 1 << 22 && collides(first, rows); ) {
      bytes += rows.peek().bytes();
      sample.add(rows.next());
    }
    String reason = objections.collision(sample);
    sample.forEach(row -> reject(row, reason));
    while (collides(first, rows)) {
      reject(rows.next(), reason);
    }
  }

  private void store(Tuple row) {
    if (row.relation() == Join.MAIN) {
      if (!staticsTaken && !join.table.statics().isEmpty()) {
        staticsTaken = true;
        waitingStatics = row;
      }
      if (join.isStaticsAlone(row)) {
        return;
      }
      if (!rowTaken) {
        rowTaken = true;
        waitingRow = row;
        expiresAt = expiry.of(row);
      }
    } else if (!rowTaken) {
      reject(row, Objections.NO_MASTER);
      return;
    }
    if (expiresAt <= now) {
      waitingRow = null;
      sink.expired();
      return;
    }
    releaseStatics(false);
    int[] pivots = join.pivotsOf(row.relation());
    for (int pivot : pivots) {
      // A query that feeds several pivots is a cross join, which repeats their entries.
      if (row.cell(join.pivotStart[pivot]) != null
          && (pivots.length == 1 || entriesTaken.add(Disagreements.entryKey(join, row, pivot)))) {
        releaseRow(false);
        sink.accept(join.entry(row, pivot, expiresAt));
      }
    }
  }

  private void endRow() {
    releaseRow(true);
    rowTaken = false;
    entriesTaken.clear();
  }

  private void releaseStatics(boolean leaf) {
    if (waitingStatics != null) {
      sink.accept(join.statics(waitingStatics, leaf));
      waitingStatics = null;
    }
  }

  private void releaseRow(boolean leaf) {
    if (waitingRow != null) {
      sink.accept(join.row(waitingRow, leaf, expiresAt));
      waitingRow = null;
    }
  }

  private void reject(Tuple row, String reason) {
    sink.reject(row, join.reject(row, reason));
  }

  @Override
  public void close() {
    partition.close();
  }
}
