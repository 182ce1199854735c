package dev.ora2cass.history;

import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Json;
import dev.ora2cass.model.Progress;
import dev.ora2cass.target.TargetTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One table's record. A run plans by the record as it first read it, and every change is made on
 * condition that nobody else has changed it since. Times are in epoch microseconds.
 */
public final class TableHistory {
  /**
   * The record as it is stored.
   *
   * @param holder the last run to acquire the table, which holds it while its heartbeat lasts
   * @param sealed when {@code cutover} sealed it, or null
   * @param lastWrite the latest write time that any run has used
   * @param rows how many rows the source last gave for the whole table
   */
  record Stored(
      Lease.@Nullable Holder holder,
      @Nullable String sealed,
      long lastWrite,
      long rows,
      @Nullable Baseline baseline) {}

  /**
   * An interrupted verify, which stands only while {@code after} is the last run to acquire the
   * table.
   */
  record Verify(Lease.@Nullable Holder after, @Nullable Resumption resumption) {}

  private final RecordStore store;
  private final String table;
  private final List<FormatOne.Run> formatOneRuns;
  private @Nullable String text;
  private Stored stored;

  public TableHistory(RecordStore store, String table) {
    this.store = store;
    this.table = table;
    text = store.get(key("table"));
    stored = text == null ? new Stored(null, null, 0, 0, null) : Json.read(text, Stored.class);
    formatOneRuns = stored.baseline == null ? store.formatOneRuns(table) : List.of();
  }

  private RecordStore.Key key(String kind) {
    return new RecordStore.Key(table, kind);
  }

  public Optional<String> sealedAt() {
    return Optional.ofNullable(stored.sealed);
  }

  public long lastWrite() {
    return Math.max(stored.lastWrite, new FormatOne(formatOneRuns).lastTime());
  }

  public long rows() {
    return stored.rows > 0
        ? stored.rows
        : formatOneRuns.stream()
            .mapToLong(FormatOne.Run::rows)
            .filter(rows -> rows > 0)
            .reduce(0, (earlier, later) -> later);
  }

  /**
   * What the record says of the table as it now exists.
   *
   * @param writeTime the latest that ora2cass's own cells have
   */
  public record Claim(
      Custody custody,
      long writeTime,
      @Nullable Baseline baseline,
      @Nullable FormatOne formatOne) {}

  /** A table that was truncated or re-created has no record. */
  public Claim claimOn(
      TargetTable.Description now, String source, List<String> columns, long time) {
    Baseline baseline = stored.baseline;
    FormatOne old =
        new FormatOne(
            formatOneRuns.stream()
                .filter(run -> isSame(now, run.tableId(), run.writeTime()))
                .toList());
    if (!old.runs().isEmpty()) {
      if (!old.isInterruptedLoad()) {
        return new Claim(Custody.FORMAT_ONE, old.lastTime(), null, old);
      }
      baseline = Baseline.unfinished(now.id(), source, old.lastTime(), columns, null);
    }
    return baseline == null || !isSame(now, baseline.tableId(), baseline.writeTime())
        ? new Claim(Custody.UNRECORDED, 0, null, null)
        : new Claim(
            baseline.claim(source, columns, time, now.grace()),
            baseline.writeTime(),
            baseline,
            null);
  }

  public static boolean isSame(TargetTable.Description now, UUID tableId, long writeTime) {
    return now.id().equals(tableId) && now.truncatedAt() < writeTime;
  }

  /** How to go on with the last load or verify, if its checkpoints are still there. */
  public Optional<Resumption> resumption(boolean ofVerify, long now) {
    Optional<Resumption> last =
        ofVerify
            ? Optional.ofNullable(store.get(key("verify")))
                .map(json -> Json.read(json, Verify.class))
                .filter(verify -> Objects.equals(verify.after, stored.holder))
                .map(Verify::resumption)
            : Optional.ofNullable(stored.baseline).map(Baseline::resumption);
    return last.filter(resumption -> resumption.lasts(now));
  }

  public boolean has(Checkpoint checkpoint) {
    return checkpoint.read(store, 0).isPresent();
  }

  public boolean isUnfinished() {
    return stored.baseline != null && !stored.baseline.dirty().isEmpty();
  }

  /** Records a verify as begun or, given null, as finished. Returns false if the user may not. */
  public boolean recordVerify(@Nullable Resumption resumption) {
    if (!store.exists()) {
      return false;
    }
    try {
      store.put(key("verify"), Json.write(new Verify(stored.holder, resumption)), Resumption.KEPT);
      return true;
    } catch (Failure e) {
      if (e.kind() == Failure.Kind.DENIED) {
        return false;
      }
      throw e;
    }
  }

  /** Makes the lease cover this table, once any earlier holder has ended. */
  public void acquire(Lease lease, Progress progress) {
    if (stored.holder == null) {
      store.put(FormatOne.key(table), "", Duration.ZERO);
    } else {
      lease.outwait(stored.holder, table, progress);
    }
    save(new Stored(lease.holder(), stored.sealed, stored.lastWrite, stored.rows, stored.baseline));
  }

  /** A write time must be recorded before it is used. A null baseline leaves the present one. */
  public void record(long writeTime, long rows, @Nullable Baseline baseline) {
    save(
        new Stored(
            stored.holder,
            stored.sealed,
            Math.max(writeTime, stored.lastWrite),
            rows,
            baseline == null ? stored.baseline : baseline));
  }

  /** Seals the table as of a time or, given null, unseals it. */
  public void seal(@Nullable Instant time) {
    save(
        new Stored(
            stored.holder,
            Objects.toString(time, null),
            stored.lastWrite,
            stored.rows,
            stored.baseline));
  }

  private void save(Stored next) {
    String json = Json.write(next);
    String found = json.equals(text) ? text : store.exchange(key("table"), text, json);
    if (!json.equals(found)) {
      throw Lease.held(table, found == null ? null : Json.read(found, Stored.class).holder);
    }
    text = json;
    stored = next;
  }
}
