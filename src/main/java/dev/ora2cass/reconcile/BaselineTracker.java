package dev.ora2cass.reconcile;

import static java.util.Objects.requireNonNull;

import dev.ora2cass.history.Baseline;
import dev.ora2cass.history.Custody;
import dev.ora2cass.history.Digest;
import dev.ora2cass.history.Resumption;
import dev.ora2cass.history.TableHistory;
import dev.ora2cass.history.TupleHasher;
import dev.ora2cass.model.Count;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.target.TargetTable;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows one table's baseline through a run: holds the table against it, hands out write times,
 * and records what the run leaves. Times are in epoch microseconds.
 */
final class BaselineTracker {
  private final TablePlan plan;
  private final RunOptions options;
  private final TableHistory history;
  private final TargetTable.Description table;
  private final long time;
  private final List<String> columns;
  private final TableHistory.Claim claim;

  /** The latest write time that this run has used, or 0. */
  private long lastWrite;

  /** A table that is {@code empty} and has no record starts from an empty baseline. */
  BaselineTracker(
      TablePlan plan,
      RunOptions options,
      TableHistory history,
      TargetTable.Description table,
      long time,
      BooleanSupplier empty) {
    this.plan = plan;
    this.options = options;
    this.history = history;
    this.table = table;
    this.time = time;
    this.columns = new TupleHasher(plan.table()).columns();
    TableHistory.Claim recorded = history.claimOn(table, plan.source(), columns, time);
    claim =
        recorded.custody() == Custody.UNRECORDED && empty.getAsBoolean()
            ? new TableHistory.Claim(
                Custody.EXCLUSIVE, 0, baseline(0, Digest.empty(scheme(1)), Set.of(), null), null)
            : recorded;
  }

  TargetTable.Description table() {
    return table;
  }

  TableHistory.Claim claim() {
    return claim;
  }

  boolean hasWritten() {
    return lastWrite > 0;
  }

  /** A later value is newer than this run. */
  long snapshotTime() {
    return Math.max(time, lastWrite);
  }

  /** A later value is another writer's. */
  long lastOwnWrite() {
    return Math.max(claim.writeTime(), lastWrite);
  }

  /** The end of the second in which the baseline's digest was taken. */
  long lastScan() {
    return digest().map(old -> (old.scheme().origin() + 1) * 1_000_000).orElse(0L);
  }

  private Optional<Digest> digest() {
    return Optional.ofNullable(claim.baseline()).map(Baseline::digest);
  }

  private Digest.Scheme scheme(int fewestBuckets) {
    return new Digest.Scheme(
        time / 1_000_000, Math.max(fewestBuckets, Digest.Scheme.bucketsFor(plan.storedRows())));
  }

  /** For new digests of the whole table. They must fit into the baseline's. */
  Digest.Scheme scheme() {
    return scheme(digest().map(old -> old.scheme().buckets()).orElse(1));
  }

  /** For the digests that move the baseline. */
  Digest.Scheme scheme(Survey survey) {
    return survey.whole() != null
        ? survey.whole().scheme()
        : digest().map(Digest::scheme).orElseGet(this::scheme);
  }

  /**
   * The buckets that settle the custody of the given ones, or null if only the whole table does.
   */
  @Nullable BitSet bucketsToAudit(BitSet differing) {
    Baseline baseline = claim.baseline();
    if (baseline == null) {
      return null;
    }
    // Buckets' sums cannot leave out rows that expired, or a column that the mapping has lost.
    boolean alone =
        plan.table().expiresAt() == null && columns.containsAll(digest().orElseThrow().columns());
    BitSet buckets = (BitSet) differing.clone();
    baseline.dirty().forEach(buckets::clear);
    return alone || !baseline.dirty().isEmpty() ? buckets : null;
  }

  /**
   * The table's custody, given a scan of some buckets or, for null, of all, that ended {@code now}.
   */
  Custody confirm(Outcome scanned, @Nullable BitSet buckets, long nowMillis) {
    Baseline baseline = claim.baseline();
    if (claim.formatOne() != null) {
      boolean untouched =
          !scanned.signs().contains(Outcome.Sign.OTHER_WRITER)
              && scanned.counts().get(Count.TARGET_ROWS) == claim.formatOne().rows();
      return untouched ? Custody.FORMAT_ONE : Custody.UNRECORDED;
    }
    if (baseline == null
        || baseline.digest() == null
        || claim.custody() == Custody.OTHER_SOURCE
        || (buckets != null && buckets.isEmpty())) {
      return claim.custody();
    }
    Digest found = scanned.digest(Outcome.Side.TARGET);
    return (buckets == null
            ? baseline.matches(found, nowMillis)
            : baseline.matches(found, buckets.stream()))
        ? claim.custody()
        : Custody.SHARED;
  }

  /**
   * Whether a row that would expire then could have been deleted without the baseline showing it.
   */
  boolean isUnchecked(long expiresAt, long nowMillis) {
    return digest().filter(baseline -> expiresAt < baseline.uncheckedUntil(nowMillis)).isPresent();
  }

  /**
   * Records that the table is about to be written to, and returns the first of some write times.
   * They only rise. Finishing an interrupted run goes on from that run's, which other writers beat.
   *
   * @param survey null for the load of an empty table
   * @param load how to resume, if the table was empty
   */
  long beginWriting(@Nullable Survey survey, int times, @Nullable Resumption load) {
    // Only a load that is resumed has a time no later than the one on record.
    boolean finishes =
        survey == null
            ? claim.writeTime() >= time
            : survey.custody() == Custody.UNFINISHED && !options.overwrite();
    long first = lastWrite > 0 ? lastWrite + 1 : finishes ? claim.writeTime() + 1 : time;
    lastWrite = first + times - 1;
    Baseline old = claim.baseline();
    Baseline next = null;
    if (survey == null || survey.coversTable(options.overwrite())) {
      next = Baseline.unfinished(table.id(), plan.source(), lastWrite, columns, load);
    } else if (old != null && (finishes || claim.custody() == Custody.EXCLUSIVE)) {
      Set<Integer> dirty = new HashSet<>(old.dirty());
      if (survey.audited() != null && !survey.custody().isShared()) {
        survey.audited().stream().forEach(dirty::add);
      }
      // Adding an empty digest names any columns that the mapping has gained.
      Digest digest = digest().orElseThrow();
      next =
          baseline(
              lastWrite,
              digest.plus(new Digest.Builder(plan.table(), digest.scheme()).digest()),
              dirty,
              null);
    } else if (claim.custody() == Custody.UNRECORDED) {
      // If the application empties it, it must not pass for a table that was never written to.
      next = baseline(lastWrite, null, Set.of(), null);
    }
    history.record(lastWrite, history.rows(), next);
    return first;
  }

  void endLoad(Outcome loaded, Resumption resumption) {
    history.record(
        lastWrite,
        loaded.rows(),
        baseline(lastWrite, loaded.digest(Outcome.Side.SOURCE), Set.of(), resumption));
  }

  /**
   * Takes a new baseline where the run may, or else moves the old one by what was {@code applied}.
   */
  void end(Survey survey, Outcome found, @Nullable Outcome applied, boolean wasEmpty) {
    boolean none = survey.custody() == Custody.UNRECORDED || survey.custody() == Custody.ABANDONED;
    boolean equal = survey.source() != null && found.counts().get(Count.REMAINING) == 0;
    boolean takesOver = options.overwrite() || (none && equal);
    // Under a rejected key, nothing shows whether another writer has been at work.
    boolean unconfirmed =
        (survey.afterWriting() && !wasEmpty)
            || ((none || survey.custody() == Custody.UNFINISHED) && !options.overwrite());
    boolean blind = unconfirmed && survey.hasRejects();
    Baseline next = null;
    if (survey.coversTable(takesOver) && !blind) {
      boolean others =
          found.signs().contains(Outcome.Sign.OTHER_WRITER)
              || found.counts().get(Count.CONFLICTS) > 0;
      boolean mixed = found.signs().contains(Outcome.Sign.NEWER_VALUE) || (others && !takesOver);
      long written =
          takesOver || lastOwnWrite() == 0
              ? snapshotTime()
              : Math.max(lastOwnWrite(), history.lastWrite());
      next =
          baseline(
              written,
              mixed ? null : moved(requireNonNull(survey.whole()), applied),
              Set.of(),
              null);
    } else if (applied != null && claim.custody() == Custody.EXCLUSIVE && !blind) {
      next = baseline(lastWrite, moved(digest().orElseThrow(), applied), Set.of(), null);
    }
    history.record(
        next == null ? lastWrite : next.writeTime(),
        survey.source() == null ? history.rows() : survey.source().rows(),
        next);
  }

  private static Digest moved(Digest digest, @Nullable Outcome applied) {
    return applied == null
        ? digest
        : digest
            .plus(applied.digest(Outcome.Side.SOURCE))
            .minus(applied.digest(Outcome.Side.TARGET));
  }

  private Baseline baseline(
      long writeTime,
      @Nullable Digest digest,
      Set<Integer> dirty,
      @Nullable Resumption resumption) {
    return new Baseline(table.id(), plan.source(), writeTime, digest, dirty, resumption);
  }
}
