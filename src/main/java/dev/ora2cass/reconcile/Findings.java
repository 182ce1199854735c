package dev.ora2cass.reconcile;

import dev.ora2cass.model.Column;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Counts;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Reject;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.model.Words;
import dev.ora2cass.pipeline.Measure;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Storage;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run has found and done in one table, for its report. */
public final class Findings {
  /** The one reading of the source that counts its rows and rejects. */
  Outcome reading = new Outcome();

  boolean wasEmpty;

  /** Whether a rejected row's key is not known, so that any extra row could be its copy. */
  boolean deletesSuspended;

  @Nullable Failure failure;

  private final Counts found = new Counts();
  private final Set<String> notes = new LinkedHashSet<>();
  private List<String> differenceFiles = List.of();
  private boolean shared;
  private long unlisted;

  // What the first decision set out to do, and what the run came to.
  private long writes;
  private long deletes;
  private @Nullable Counts result;

  Optional<Failure> failure() {
    return Optional.ofNullable(failure);
  }

  void allMissing() {
    writes = reading.rows();
    unlisted = writes;
    found.set(Count.MISSING, writes);
  }

  void decided(Survey survey, Outcome differences, Decision decision) {
    notes.addAll(decision.notes());
    if (differences.signs().contains(Outcome.Sign.NOT_READ_AFRESH)) {
      notes.add(
          "Not all differences were read afresh, so some may be writes that both sides have had"
              + " since. For that, the source needs an index on the partition key.");
    }
    if (!survey.afterWriting()) {
      Stream.of(Count.MISSING, Count.CHANGED, Count.EXTRA, Count.NEWER)
          .forEach(kind -> found.set(kind, differences.counts().get(kind)));
      found.set(Count.CONFLICTS, decision.conflicts());
      differenceFiles = differences.files(Outcome.DIFFERENCES);
      shared = decision.custody().isShared();
      unlisted = survey.streams() ? found.get(Count.MISSING) : 0;
      writes = decision.writes();
      deletes = decision.deletes();
    }
  }

  /** What another writer's later write or delete has kept from being mended is a conflict. */
  void readBack(Survey survey, Outcome left) {
    long unmended = left.counts().get(Count.REMAINING);
    if (unmended > 0) {
      notes.add(
          "After writing, the two sides still differ in "
              + Words.count(unmended, "row")
              + ": another writer's later write or delete wins over them. A deleted counter cannot"
              + " be used again, and a delete that is dated ahead wins until then. 'verify' lists"
              + " them.");
      found.set(
          Count.CONFLICTS,
          Math.min(
              found.get(Count.MISSING) + found.get(Count.CHANGED),
              found.get(Count.CONFLICTS) + left.counts().get(Count.CONFLICTS)));
      differenceFiles = survey.afterWriting() ? differenceFiles : left.files(Outcome.DIFFERENCES);
    }
  }

  void end(long remaining, long unwritten, long undeleted) {
    result = new Counts();
    result.set(Count.REMAINING, remaining);
    result.set(Count.WRITTEN, Math.max(0, writes - unwritten));
    result.set(Count.DELETED, Math.max(0, deletes - undeleted));
  }

  /** A verdict must not seem to cover what could not be read. */
  void noteWhatIsUnread(TablePlan plan, boolean detailsEntries, boolean someKeys) {
    Table table = plan.table();
    if (table.ttl().countsFromWrite()) {
      notes.add("TTLs were not compared: they come from the table's default_time_to_live.");
    } else if (table.expiresAt() != null
        && !Column.names(table.regular()).contains(table.expiresAt())) {
      notes.add(
          "The TTLs of rows with no value outside their key were not compared: CQL cannot read"
              + " them.");
    }
    if (!table.pivots().isEmpty() && !detailsEntries) {
      notes.add("The TTLs of entries were not compared: Cassandra gives them from 5.0 on.");
    }
    if (someKeys && plan.layout().regroups()) {
      notes.add(
          "Under --keys, old copies that no present copy leads to are not looked for. Only a full"
              + " verify finds those.");
    }
  }

  public TableResult result(TablePlan plan, RunOptions options, List<String> cql, Storage work) {
    Counts counts = new Counts();
    counts.add(found);
    Stream.of(Count.SOURCE_ROWS, Count.REJECTED, Count.EXPIRED, Count.TARGET_ROWS)
        .forEach(count -> counts.set(count, reading.counts().get(count)));
    if (result != null) {
      counts.add(result);
      Measure.total(plan.table(), reading, work);
    } else if (wasEmpty) {
      counts.set(Count.WRITTEN, reading.rows());
    }
    if (!options.writes()) {
      counts.set(Count.WRITTEN, 0);
      counts.set(Count.DELETED, 0);
    }
    TableResult.Each<Difference> differences =
        visitor -> {
          if (wasEmpty) {
            reading
                .sample()
                .forEach(
                    row -> visitor.accept(new Difference(row, null, Difference.Standing.PLAIN)));
          }
          DifferenceList.read(
              work,
              differenceFiles,
              shard -> true,
              each -> {
                if (each.isCounted()) {
                  boolean doubted =
                      shared
                          && each.standing() == Difference.Standing.PLAIN
                          && each.source() != null;
                  visitor.accept(doubted ? each.as(Difference.Standing.IN_DOUBT) : each);
                }
              });
        };
    return new TableResult(
        plan.table(),
        cql,
        wasEmpty,
        unlisted,
        options.someKeys() && plan.layout().regroups(),
        deletesSuspended,
        counts,
        reading.sizes(),
        differences,
        visitor ->
            reading
                .files(Outcome.REJECTS)
                .forEach(file -> work.frames(file, Reject::fromBytes).forEach(visitor)),
        List.copyOf(notes),
        new ArrayList<>(),
        new ArrayList<>(),
        failure);
  }
}
