package dev.ora2cass.reconcile;

import static java.util.Objects.requireNonNull;

import dev.ora2cass.history.Custody;
import dev.ora2cass.history.TupleHasher;
import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Parts;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.source.Slice;
import dev.ora2cass.source.SourceTable;
import dev.ora2cass.target.TargetTable;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads suspect partitions from both sides, and compares them value by value. */
final class PartitionDiff {
  private final DiffShard task;
  private final TablePlan plan;
  private final Table table;
  private final Layout layout;
  private final TaskContext context;
  private final TargetTable target;
  private final Outcome outcome;
  private final TupleHasher hasher;
  private final Recheck recheck;

  /** One attempt's reading of the source. {@code keySums} has one for each suspect with rows. */
  private record Reading(
      Outcome outcome,
      Map<Suspect, Integer> keySums,
      RejectedKeys rejected,
      Map<List<ByteBuffer>, Suspect> rowsToRead) {}

  PartitionDiff(DiffShard task, TaskContext context, Outcome outcome, DifferenceList list) {
    this.task = task;
    this.plan = task.plan();
    this.table = plan.table();
    this.layout = plan.layout();
    this.context = context;
    this.target = context.target(table);
    this.outcome = outcome;
    this.hasher = new TupleHasher(table);
    this.recheck = new Recheck(plan, task.comparison(), context, task.quiet(), list::add);
  }

  /** Those whose lookup does not give the keys of the first reading go to {@code unfound}. */
  void byLookup(List<Suspect> chunk, Consumer<Suspect> unfound) {
    List<Suspect> left = new ArrayList<>(chunk);
    List<Suspect> wrong;
    do {
      wrong = compare(left, context.source(plan.extract()), true);
      wrong.forEach(unfound);
    } while (left.removeAll(wrong));
  }

  void fromCopy(List<Suspect> chunk, SliceCopy source) {
    if (!compare(chunk, source, false).isEmpty()) {
      throw StableKeys.refusal(plan);
    }
  }

  /** Compares all of them, unless the source now gives other keys for some. It returns those. */
  private List<Suspect> compare(List<Suspect> chunk, SourceTable from, boolean lookedUp) {
    // Format 1 needs each master beside its details.
    if (task.comparison().custody() != Custody.FORMAT_ONE) {
      chunk.forEach(Suspect::narrow);
    }
    try (Sorter<Tuple> source = new Sorter<>(table::compareKeys, Tuple.CODEC);
        Sorter<Tuple> stored = new Sorter<>(table::compareKeys, Tuple.CODEC)) {
      List<Tuple> keys =
          chunk.stream().filter(Suspect::mayBeInSource).map(suspect -> suspect.key).toList();
      Reading reading =
          keys.isEmpty()
              ? newReading()
              : from.at(
                  context.snapshot(),
                  reader -> read(chunk, out -> reader.read(new Slice.Keys(keys), out), source));
      List<Suspect> wrong =
          chunk.stream().filter(suspect -> !isAsFirstRead(suspect, reading, lookedUp)).toList();
      if (wrong.isEmpty()) {
        if (task.named()) {
          outcome.add(reading.outcome());
        }
        readTarget(chunk, reading.rowsToRead(), stored);
        recheck.setLookedUp(lookedUp);
        merge(source.sorted(), stored.sorted(), reading.rejected());
        recheck.flush();
      }
      return wrong;
    }
  }

  private Reading newReading() {
    return new Reading(
        new Outcome(), new HashMap<>(), new RejectedKeys(layout), new LinkedHashMap<>());
  }

  private Reading read(List<Suspect> chunk, Reshaper.Rows rows, Sorter<Tuple> source)
      throws SQLException {
    source.clear();
    Reading reading = newReading();
    Map<Tuple, Suspect> suspects = new TreeMap<>(layout.logical()::comparePartitions);
    chunk.forEach(suspect -> suspects.put(suspect.key, suspect));
    try (Parts parts = new Parts(context.work(), reading.outcome())) {
      Reshaper.read(
          plan,
          task.comparison().began(),
          context,
          reading.outcome(),
          rows,
          logical -> {
            Suspect suspect = requireNonNull(suspects.get(logical));
            layout.spread(logical, tuple -> take(tuple, suspect, reading, source));
          },
          (row, reject) -> {
            reading.rejected().add(row);
            if (task.named()) {
              parts.add(Outcome.REJECTS, reject.toBytes());
            }
          });
    }
    return reading;
  }

  private void take(Tuple tuple, Suspect suspect, Reading reading, Sorter<Tuple> source) {
    long rowKey = hasher.rowKey(tuple);
    reading
        .keySums()
        .merge(suspect, table.isVacant(tuple) ? 0 : (int) hasher.key(tuple, rowKey), Integer::sum);
    if (suspect.covers(rowKey)) {
      source.add(tuple);
      if (layout.regroups() || !suspect.readsWhole()) {
        reading.rowsToRead().put(table.rowKeyOf(tuple), suspect);
      }
    }
  }

  /**
   * At one snapshot the keys must be the same. Without one they can change, but a partition that a
   * lookup does not find at all may only be hidden from it.
   */
  private boolean isAsFirstRead(Suspect suspect, Reading reading, boolean lookedUp) {
    Integer found = reading.keySums().get(suspect);
    if (context.snapshot().id() != null) {
      return suspect.isNamed() || Objects.requireNonNullElse(found, 0) == suspect.keySum();
    }
    return found != null
        || !suspect.has(Fingerprint.Origin.SOURCE)
        || !lookedUp
        || plan.slicing().plainKey();
  }

  private void readTarget(
      List<Suspect> chunk, Map<List<ByteBuffer>, Suspect> wanted, Sorter<Tuple> stored) {
    for (Suspect suspect : chunk) {
      if (layout.regroups()) {
        suspect.prints.stream()
            .filter(print -> print.origin() == Fingerprint.Origin.TARGET)
            .forEach(print -> wanted.put(table.rowKeyOf(print.address()), suspect));
        // A copy that the key alone finds holds the old values, which lead to the other old copies.
        Tuple bare =
            new Tuple(
                0,
                Arrays.copyOf(
                    suspect.key.pick(suspect.key.size(), 0, 0),
                    layout.logical().rows().columns().size()));
        if (suspect.isNamed()) {
          layout.spread(bare, copy -> wanted.put(table.rowKeyOf(copy), suspect));
        }
      } else if (suspect.readsWhole()) {
        wanted.put(suspect.key.prefix(suspect.key.size()), suspect);
      }
    }
    for (int done = 0; done < wanted.size(); ) {
      List<List<ByteBuffer>> keys = wanted.keySet().stream().skip(done).toList();
      done = wanted.size();
      target.read(
          keys,
          (tuples, i) -> {
            Suspect suspect = requireNonNull(wanted.get(keys.get(i)));
            tuples.forEach(
                tuple -> {
                  context.tick();
                  if (suspect.covers(hasher.rowKey(tuple))) {
                    stored.add(tuple);
                  }
                  if (suspect.isNamed() && layout.regroups()) {
                    layout.spread(
                        layout.gather(tuple),
                        copy -> wanted.putIfAbsent(table.rowKeyOf(copy), suspect));
                  }
                });
          });
    }
  }

  private void merge(Cursor<Tuple> source, Cursor<Tuple> stored, RejectedKeys rejected) {
    Comparison comparison = task.comparison();
    long now = comparison.needsClock() ? target.now() : 0;
    if (rejected.isIncomplete()) {
      outcome.signs().add(Outcome.Sign.UNKNOWN_REJECTED_KEY);
    }
    while (source.hasNext() || stored.hasNext()) {
      int order =
          !source.hasNext()
              ? 1
              : !stored.hasNext() ? -1 : table.compareKeys(source.peek(), stored.peek());
      Tuple wanted = order <= 0 ? source.next() : null;
      Tuple found = order >= 0 ? stored.next() : null;
      // Two reads can overlap.
      while (found != null && stored.hasNext() && table.compareKeys(found, stored.peek()) == 0) {
        stored.next();
      }
      if (found != null) {
        comparison.signOf(wanted, found).ifPresent(outcome.signs()::add);
      }
      if (wanted != null || !rejected.covers(requireNonNull(found))) {
        comparison.compare(wanted, found, now).ifPresent(recheck::add);
      }
    }
  }
}
