package dev.ora2cass.reconcile;

import static java.util.Objects.requireNonNull;

import dev.ora2cass.history.Digest;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Shuffle;
import dev.ora2cass.pipeline.Storage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sums one side's tuples into a digest and, if there is storage for them, into {@link
 * Fingerprint}s.
 */
final class Fingerprints implements AutoCloseable {
  /** A partition with more rows than this is compared whole if it differs. */
  private static final int MOST_ROWS = 8192;

  private final TablePlan plan;
  private final Table table;
  private final Outcome.Side side;
  private final int slice;
  private final int shards;
  private final Outcome outcome;
  private final Digest.Builder digest;
  private final @Nullable Shuffle out;

  // The partition at hand.
  private @Nullable Tuple first;
  private long[] rows = new long[64];
  private long rowCount;
  private long lastRowKey;
  private long sum;
  private int keySum;
  private long leaves;
  private long firstExpiry = Tuple.NEVER;

  Fingerprints(
      TablePlan plan,
      Outcome.Side side,
      int slice,
      Digest.Scheme scheme,
      @Nullable Storage work,
      Outcome outcome) {
    this.plan = plan;
    this.table = plan.table();
    this.side = side;
    this.slice = slice;
    this.shards = plan.shards();
    this.outcome = outcome;
    this.digest = new Digest.Builder(table, scheme);
    this.out = work == null ? null : new Shuffle(work, outcome.files(role(side)));
  }

  static String role(Outcome.Side side) {
    return "fingerprints of " + side;
  }

  static int shard(long token, int shards) {
    return (int) Math.multiplyHigh(token >>> 1, 2L * shards);
  }

  /** Returns the tuple's hash. The tuples of a partition must come together. */
  long add(Tuple tuple) {
    long rowKey = digest.hasher().rowKey(tuple);
    long key = digest.hasher().key(tuple, rowKey);
    long hash = digest.add(tuple, key);
    if (out == null) {
      return hash;
    }
    if (first != null && (plan.layout().regroups() || !table.samePartition(first, tuple))) {
      flush(out);
    }
    first = first == null ? tuple : first;
    if (hash != 0) {
      sum += hash;
      keySum += (int) key;
      leaves += tuple.isLeaf() ? 1 : 0;
      firstExpiry = Math.min(firstExpiry, tuple.expiresAt());
      addToRow(rowKey, hash);
    }
    return hash;
  }

  private void addToRow(long rowKey, long hash) {
    boolean starts = rowCount == 0 || rowKey != lastRowKey;
    lastRowKey = rowKey;
    rowCount += starts ? 1 : 0;
    if (rowCount <= MOST_ROWS) {
      int at = 2 * (int) rowCount - 2;
      rows = at < rows.length ? rows : Arrays.copyOf(rows, 2 * at);
      rows[at] = rowKey;
      rows[at + 1] = hash + (starts ? 0 : rows[at + 1]);
    }
  }

  /**
   * Marks the partition of a rejected row of the {@link Join}, if that much of its key is known.
   */
  void addRejected(Tuple row) {
    Table logical = plan.layout().logical();
    int size = logical.partitionKey().size();
    if (out != null && row.firstNull(0, size) < 0 && row.bytes(0, size) <= Character.MAX_VALUE) {
      Tuple key = new Tuple(0, row.pick(size, 0, 0));
      write(out, Fingerprint.mark(Fingerprint.Origin.REJECTED, slice, logical.token(key), key));
    }
  }

  private void flush(Shuffle file) {
    boolean ofSource = side == Outcome.Side.SOURCE;
    Tuple address =
        new Tuple(
            0,
            requireNonNull(first)
                .pick(
                    (plan.layout().regroups() ? table.primaryKey() : table.partitionKey()).size(),
                    0,
                    0));
    write(
        file,
        new Fingerprint(
            plan.layout().logical().token(plan.sourceKey(address)),
            ofSource ? sum : -sum,
            ofSource ? Fingerprint.Origin.SOURCE : Fingerprint.Origin.TARGET,
            slice,
            keySum,
            leaves,
            firstExpiry,
            Arrays.copyOf(rows, rowCount < 2 || rowCount > MOST_ROWS ? 0 : 2 * (int) rowCount),
            address));
    first = null;
    rowCount = 0;
    sum = 0;
    keySum = 0;
    leaves = 0;
    firstExpiry = Tuple.NEVER;
  }

  private void write(Shuffle file, Fingerprint print) {
    file.add(shard(print.token(), shards), print.toBytes());
  }

  @Override
  public void close() {
    outcome.add(side, digest.digest());
    if (out != null) {
      if (first != null) {
        flush(out);
      }
      out.close();
    }
  }
}
