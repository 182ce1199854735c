package dev.ora2cass.reconcile;

import dev.ora2cass.history.Custody;
import dev.ora2cass.history.Digest;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Table;
import dev.ora2cass.pipeline.Outcome;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What reading a table has shown so far.
 *
 * @param files of fingerprints
 * @param source the full reading of the source, or null under {@code --keys}
 * @param whole the digest of the whole target, or null if it was not all scanned
 * @param audited under {@code --keys}, the baseline's buckets that were held against the table
 * @param afterWriting whether this reads the run's own writes back
 * @param streams whether so many rows are missing that they are loaded, and not listed
 */
record Survey(
    Custody custody,
    List<String> files,
    @Nullable Outcome source,
    @Nullable Digest whole,
    @Nullable BitSet audited,
    boolean afterWriting,
    boolean streams) {
  /** Handling one row by its key costs about as much as streaming this many. */
  private static final int ROWS_PER_KEY = 10;

  static Survey of(Custody custody, List<String> keyFiles) {
    return new Survey(custody, keyFiles, null, null, null, false, false);
  }

  static Survey of(
      Custody custody, Outcome source, Outcome target, boolean afterWriting, long many) {
    long lacking = source.rows() - target.counts().get(Count.TARGET_ROWS);
    // One scan of both sides has them in one outcome, where a later scan needs the source's apart.
    List<String> files =
        Stream.concat(
                source.files(Fingerprints.role(Outcome.Side.SOURCE)).stream(),
                target.files(Fingerprints.role(Outcome.Side.TARGET)).stream())
            .toList();
    return new Survey(
        custody,
        files,
        source,
        target.digest(Outcome.Side.TARGET),
        null,
        afterWriting,
        !afterWriting && lacking > Math.max(many, source.rows() / ROWS_PER_KEY));
  }

  Survey in(Custody other) {
    return new Survey(other, files, source, whole, audited, afterWriting, streams);
  }

  Survey audited(Custody found, @Nullable Digest all, @Nullable BitSet buckets) {
    return new Survey(found, files, source, all, buckets, afterWriting, streams);
  }

  /** Whether the run answers for all of the table, so that it can take a new baseline of it. */
  boolean coversTable(boolean overwrite) {
    return whole != null && (overwrite || !custody.isShared());
  }

  /** Old write times go on guarding a table that is being finished, but counters have none. */
  Custody custodyAfterWriting(Table table) {
    return custody == Custody.UNFINISHED && !table.hasCounters() ? custody : Custody.WRITING;
  }

  boolean hasRejects() {
    return source != null && source.counts().get(Count.REJECTED) > 0;
  }

  /** Whether so much was written that a scan is the quicker way to read it back. */
  boolean prefersScan(Decision decision, int few) {
    return source != null
        && !afterWriting
        && !hasRejects()
        && coversTable(decision.overwrites())
        && decision.mended() > Math.max(few, source.rows() / ROWS_PER_KEY);
  }
}
