package dev.ora2cass.reconcile;

import dev.ora2cass.history.Custody;
import dev.ora2cass.layout.Expiry;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares what the two sides have under one key, and says whose doing a difference is, as far as
 * write times show. Times are in epoch microseconds.
 *
 * @param began rows that expire by then are not stored. Like a tuple's expiry, it is in
 *     milliseconds
 * @param snapshotTime a later value is newer than the run
 * @param lastWrite a later value is another writer's
 * @param lastScan when a run last held the whole table against the source
 * @param finishing whether the run writes just after {@code lastWrite}, so cannot delete what is
 *     later
 */
record Comparison(
    Table table,
    long began,
    long snapshotTime,
    long lastWrite,
    long lastScan,
    Custody custody,
    boolean finishing)
    implements Serializable {

  boolean needsClock() {
    return table.expiresAt() != null;
  }

  /** {@code now} is Cassandra's clock in milliseconds, after the target was read. */
  Optional<Difference> compare(@Nullable Tuple source, @Nullable Tuple target, long now) {
    if (target == null || (table.hasCounters() && table.isVacant(target))) {
      if (source == null || table.isVacant(source) || source.expiresAt() <= now) {
        return Optional.empty();
      }
      // Counters that are there, but zero, have been written to.
      return Optional.of(
          new Difference(
              source, null, target == null ? Difference.Standing.PLAIN : written(Tuple.UNKNOWN)));
    }
    if (source == null) {
      long expiredFor = began - target.expiresAt();
      boolean extra =
          !table.isVacant(target) && (expiredFor < 0 || expiredFor > Expiry.MOST_LATE_MILLIS);
      boolean later = target.lastWriteTime() > (finishing ? lastWrite : snapshotTime);
      Difference.Standing standing = later ? Difference.Standing.NEWER : Difference.Standing.PLAIN;
      return extra ? Optional.of(new Difference(null, target, standing)) : Optional.empty();
    }
    BitSet cells = table.relationOf(source).differing(source, target);
    boolean bothExpired =
        source.expiresAt() <= now && target.expiresAt() <= now + Expiry.MOST_EARLY_MILLIS;
    if (bothExpired || (cells.isEmpty() && source.expiresWith(target))) {
      return Optional.empty();
    }
    // A TTL can be that of any cell, and an entry is one cell however many fields it has.
    boolean anyCell = !source.expiresWith(target) || source.relation() > table.rows().id();
    Difference.Standing standing =
        Stream.concat(
                cells.stream().mapToObj(cell -> standing(target, cell)),
                anyCell ? Stream.of(written(target.lastWriteTime())) : Stream.empty())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return Optional.of(new Difference(source, target, standing));
  }

  private Difference.Standing standing(Tuple target, int cell) {
    if (target.cell(cell) != null || target.relation() > table.rows().id()) {
      return written(target.writeTime(cell));
    }
    // A deleted cell has no write time, and format 1 has no other way to show one.
    return isNewer(target)
        ? Difference.Standing.NEWER
        : custody == Custody.FORMAT_ONE ? Difference.Standing.CONFLICT : Difference.Standing.PLAIN;
  }

  private Difference.Standing written(long time) {
    if (time > snapshotTime) {
      return Difference.Standing.NEWER;
    }
    boolean unproven =
        custody == Custody.FORMAT_ONE || (custody == Custody.UNFINISHED && table.hasCounters());
    return time > lastWrite || (time == Tuple.UNKNOWN && unproven)
        ? Difference.Standing.CONFLICT
        : Difference.Standing.PLAIN;
  }

  private boolean isNewer(Tuple target) {
    return target.lastWriteTime() > snapshotTime;
  }

  /** Whether only the baseline can tell whose doing a difference is, since write times cannot. */
  boolean restsOnBaseline(Difference difference) {
    Tuple target = difference.target();
    return difference.kind() != Count.NEWER
        && (difference.isAbsence()
            || (difference.source() != null
                && target != null
                && target.lastWriteTime() > lastScan));
  }

  /** What a stored tuple shows of other writers, beyond any difference from the source's. */
  Optional<Outcome.Sign> signOf(@Nullable Tuple source, Tuple target) {
    if (isNewer(target)) {
      return Optional.of(Outcome.Sign.NEWER_VALUE);
    }
    // Format 1 counts a master as a row once its last detail is deleted, so its count stays the
    // same.
    boolean other =
        source == null
            ? target.lastWriteTime() > lastWrite
                || (target.isLeaf()
                    && !table.isVacant(target)
                    && written(target.lastWriteTime()) == Difference.Standing.CONFLICT)
            : custody == Custody.FORMAT_ONE && target.isLeaf() && !source.isLeaf();
    return other ? Optional.of(Outcome.Sign.OTHER_WRITER) : Optional.empty();
  }
}
