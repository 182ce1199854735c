package dev.ora2cass.reconcile;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.source.Slice;
import dev.ora2cass.source.Slicing;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.target.TargetTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Excuses the differences that have gone. An application that writes to both databases makes them
 * differ from the snapshot, though not from each other. A row that a lookup does not find counts as
 * deleted only if the same lookup finds it at the snapshot.
 */
final class Recheck {

  /** A row that is being written can be caught between its two writes. */
  private static final int ROUNDS = 3;

  private final TablePlan plan;
  private final Comparison comparison;
  private final TaskContext context;
  private final Consumer<Difference> out;
  private final List<Difference> held = new ArrayList<>();
  private final Set<Tuple> partitions;
  private final Set<Outcome.Sign> signs;
  private long heldBytes;
  private int lookups;
  private boolean lookedUp;

  /** False once a full list of differences has all stood. Then only newer ones are worth a look. */
  private boolean live;

  /**
   * {@code quiet} is whether the table is known to have had no other writer when it was scanned.
   */
  Recheck(
      TablePlan plan,
      Comparison comparison,
      TaskContext context,
      boolean quiet,
      Outcome outcome,
      Consumer<Difference> out) {
    this.partitions = new TreeSet<>(plan.layout().logical()::comparePartitions);
    this.signs = outcome.signs();
    this.plan = plan;
    this.comparison = comparison;
    this.context = context;
    this.out = out;
    this.live = !quiet;
  }

  void add(Difference difference) {
    held.add(difference);
    partitions.add(plan.sourceKey(difference.either()));
    heldBytes += difference.heapBytes();
    if (partitions.size() == Slice.Keys.MOST || heldBytes > Sorter.MEMORY / 2) {
      live = flush();
    }
  }

  /**
   * Says whether the source's side of the next differences comes from a lookup, which is then the
   * proof.
   */
  void setLookedUp(boolean byLookup) {
    lookedUp = byLookup;
  }

  /** Passes on what is held, in its order. Returns whether any of it was newer. */
  boolean flush() {
    Set<Difference> open = Collections.newSetFromMap(new IdentityHashMap<>());
    held.stream()
        .filter(
            each -> each.standing() == Difference.Standing.NEWER || (live && each.showsNoWriter()))
        .forEach(open::add);
    boolean allowed =
        !open.isEmpty()
            && (plan.slicing().lookup() == Slicing.Lookup.INDEXED
                || lookups++ < DiffShard.MOST_SCANNING_LOOKUPS);
    if (!allowed && !open.isEmpty()) {
      signs.add(Outcome.Sign.NOT_READ_AFRESH);
    }
    for (int round = 0; allowed && round < ROUNDS && !open.isEmpty(); round++) {
      if (round > 0) {
        context.pause(Duration.ofMillis(200));
      }
      settle(open, round > 0);
    }
    boolean newer = held.stream().anyMatch(difference -> difference.kind() == Count.NEWER);
    held.forEach(out);
    held.clear();
    partitions.clear();
    heldBytes = 0;
    return newer;
  }

  /**
   * Leaves open those that are still changing. The first round takes the target as it was just
   * read.
   */
  private void settle(Set<Difference> open, boolean targetToo) {
    List<Tuple> keys = open.stream().map(Difference::either).toList();
    Lookup source = lookUp(keys, Snapshot.NOW);
    TargetTable table = context.target(plan.table());
    Map<Tuple, Tuple> target = targetToo ? TargetRows.find(table, plan.table(), keys) : Map.of();
    long now = comparison.needsClock() ? table.now() : 0;
    List<Tuple> gone =
        open.stream()
            .map(Difference::source)
            .filter(Objects::nonNull)
            .filter(row -> !source.found.containsKey(row))
            .toList();
    Lookup proof = lookedUp || gone.isEmpty() ? null : lookUp(gone, context.snapshot());
    held.replaceAll(
        difference -> {
          if (!open.contains(difference)) {
            return difference;
          }
          Tuple key = difference.either();
          Tuple fresh = source.found.get(key);
          boolean unproven =
              source.rejected.covers(key)
                  || (fresh == null
                      && difference.source() != null
                      && proof != null
                      && !proof.found.containsKey(key));
          boolean equal =
              !unproven
                  && comparison
                      .compare(fresh, targetToo ? target.get(key) : difference.target(), now)
                      .isEmpty();
          boolean changing =
              difference.standing() == Difference.Standing.NEWER
                  || comparison.compare(fresh, difference.source(), now).isPresent();
          if (equal || unproven || !changing) {
            open.remove(difference);
          }
          return equal ? difference.as(Difference.Standing.SETTLED) : difference;
        });
  }

  /** What the source has under some stored keys. */
  private record Lookup(Map<Tuple, Tuple> found, RejectedKeys rejected) {}

  private Lookup lookUp(List<Tuple> keys, Snapshot snapshot) {
    Set<Tuple> wanted = new TreeSet<>(plan.table()::compareKeys);
    wanted.addAll(keys);
    Set<Tuple> asked = new TreeSet<>(plan.layout().logical()::comparePartitions);
    keys.forEach(key -> asked.add(plan.sourceKey(key)));
    return context
        .source(plan.extract())
        .at(
            snapshot,
            reader -> {
              Lookup lookup =
                  new Lookup(
                      new TreeMap<>(plan.table()::compareKeys), new RejectedKeys(plan.layout()));
              Reshaper.read(
                  plan,
                  comparison.began(),
                  context,
                  new Outcome(),
                  rows -> reader.read(new Slice.Keys(List.copyOf(asked)), rows),
                  logical ->
                      plan.layout()
                          .spread(
                              logical,
                              copy -> {
                                if (wanted.contains(copy)) {
                                  lookup.found.put(copy, copy);
                                }
                              }),
                  (row, reject) -> lookup.rejected.add(row));
              return lookup;
            });
  }
}
