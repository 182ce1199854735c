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
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

  /** Whether what the scan did not find can be taken as missing, with no second look. */
  private final boolean trustsScan;

  /** One attempt's reading of the source. */
  private final class Reading {
    final Outcome outcome = new Outcome();
    final RejectedKeys rejected = new RejectedKeys(layout);
    final Map<List<ByteBuffer>, Suspect> rowsToRead = new LinkedHashMap<>();

    /** The sum of the keys' hashes, for each suspect that has rows. */
    final Map<Suspect, int[]> keySums = new HashMap<>();

    private final Map<Tuple, Suspect> suspects = new TreeMap<>(layout.logical()::comparePartitions);
    private @Nullable Suspect last;
    private int[] keySum = {0};

    Reading read(List<Suspect> chunk, Reshaper.Rows rows, Sorter<Tuple> source)
        throws SQLException {
      source.clear();
      chunk.forEach(suspect -> suspects.put(suspect.key, suspect));
      Consumer<Tuple> take = tuple -> take(tuple, requireNonNull(last), source);
      try (Parts parts = new Parts(context.work(), outcome)) {
        Reshaper.read(
            plan,
            task.comparison().began(),
            context,
            outcome,
            rows,
            logical -> {
              if (last == null || !layout.logical().samePartition(last.key, logical)) {
                last = requireNonNull(suspects.get(logical));
                keySum = keySums.computeIfAbsent(last, unused -> new int[1]);
              }
              layout.spread(logical, take);
            },
            (row, reject) -> {
              rejected.add(row);
              if (task.named()) {
                parts.add(Outcome.REJECTS, reject.toBytes());
              }
            });
      }
      return this;
    }

    private void take(Tuple tuple, Suspect suspect, Sorter<Tuple> source) {
      long rowKey = hasher.rowKey(tuple);
      keySum[0] += table.isVacant(tuple) ? 0 : (int) hasher.key(tuple, rowKey);
      if (suspect.covers(rowKey)) {
        source.add(tuple);
        if (layout.regroups() ? !trustsScan : !suspect.readsWhole()) {
          rowsToRead.put(table.rowKeyOf(tuple), suspect);
        }
      }
    }
  }

  PartitionDiff(DiffShard task, TaskContext context, Outcome outcome, DifferenceList list) {
    this.task = task;
    this.plan = task.plan();
    this.table = plan.table();
    this.layout = plan.layout();
    this.context = context;
    this.target = context.target(table);
    this.outcome = outcome;
    this.hasher = new TupleHasher(table);
    this.trustsScan = task.quiet() && context.snapshot().id() != null;
    this.recheck = new Recheck(plan, task.comparison(), context, trustsScan, outcome, list::add);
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
              ? new Reading()
              : from.at(
                  context.snapshot(),
                  reader ->
                      new Reading()
                          .read(chunk, out -> reader.read(new Slice.Keys(keys), out), source));
      List<Suspect> wrong =
          chunk.stream().filter(suspect -> !isAsFirstRead(suspect, reading, lookedUp)).toList();
      if (wrong.isEmpty()) {
        if (task.named()) {
          outcome.add(reading.outcome);
        }
        readTarget(chunk, reading.rowsToRead, stored);
        recheck.setLookedUp(lookedUp);
        merge(source.sorted(), stored.sorted(), reading.rejected);
        recheck.flush();
      }
      return wrong;
    }
  }

  /**
   * At one snapshot the keys must be the same. Without one they can change, but a partition that a
   * lookup does not find at all may only be hidden from it.
   */
  private boolean isAsFirstRead(Suspect suspect, Reading reading, boolean lookedUp) {
    int[] found = reading.keySums.get(suspect);
    if (context.snapshot().id() != null) {
      return suspect.isNamed() || (found == null ? 0 : found[0]) == suspect.keySum();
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
      } else if (suspect.readsWhole() && (!trustsScan || suspect.has(Fingerprint.Origin.TARGET))) {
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
