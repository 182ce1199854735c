package dev.ora2cass.reconcile;

import dev.ora2cass.history.Digest;
import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Table;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Shuffle;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.source.Slice;
import dev.ora2cass.source.Slicing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds one shard's partitions whose fingerprints differ, and has them compared.
 *
 * @param named whether the files hold keys that the user named
 * @param streams whether missing rows are only counted, since a load will write them
 * @param quiet whether the baseline has shown that nobody else writes to the table
 */
record DiffShard(
    TablePlan plan,
    int shard,
    List<String> files,
    Comparison comparison,
    Digest.Scheme scheme,
    boolean named,
    boolean streams,
    boolean quiet)
    implements Task {
  /** Up to this many lists of keys are looked up in a source that may scan its table for each. */
  static final int MOST_SCANNING_LOOKUPS = 8;

  private static final int MOST_SLOTS = 1 << 20;

  private static final int MOST_WEIGHT = 1 << 18;

  @Override
  public Outcome run(TaskContext context) {
    Outcome outcome = new Outcome();
    try (DifferenceList list = new DifferenceList(this, context.work(), outcome);
        Sorter<Fingerprint> unequal = sorter();
        Sorter<Fingerprint> unfound = sorter()) {
      long count = findSuspects(context, unequal, list);
      PartitionDiff diff = new PartitionDiff(this, context, outcome, list);
      Slicing.Lookup lookup = plan.slicing().lookup();
      boolean looksUp =
          lookup == Slicing.Lookup.INDEXED
              || (lookup == Slicing.Lookup.SCANNED
                  && count <= (long) MOST_SCANNING_LOOKUPS * Slice.Keys.MOST);
      if (looksUp) {
        forEachChunk(
            unequal,
            chunk -> diff.byLookup(chunk, suspect -> suspect.prints.forEach(unfound::add)));
      }
      Sorter<Fingerprint> rest = looksUp ? unfound : unequal;
      if (rest.sorted().hasNext()) {
        try (SliceCopy source = new SliceCopy(plan, context, rest.sorted())) {
          forEachChunk(rest, chunk -> diff.fromCopy(chunk, source));
        }
      }
    }
    return outcome;
  }

  private Sorter<Fingerprint> sorter() {
    Table logical = plan.layout().logical();
    return new Sorter<>(
        (a, b) ->
            logical.comparePartitions(
                plan.layout().regroups() ? a.sourceKey(plan) : a.address(),
                plan.layout().regroups() ? b.sourceKey(plan) : b.address()),
        new Sorter.Codec<>(
            Fingerprint::toBytes,
            bytes -> Fingerprint.from(ByteBuffer.wrap(bytes)),
            print -> 100 + 2L * Long.BYTES * print.rows().length + print.address().heapBytes()),
        Sorter.MEMORY / 4);
  }

  /** Keeps the fingerprints of the partitions that must be read, and returns how many those are. */
  private long findSuspects(TaskContext context, Sorter<Fingerprint> kept, DifferenceList list) {
    long count = 0;
    try (Sorter<Fingerprint> sifted = sorter()) {
      sift(context, sifted, list);
      for (Cursor<Fingerprint> sorted = sifted.sorted(); sorted.hasNext(); ) {
        Suspect suspect = new Suspect(plan, sorted);
        if (streams && !suspect.has(Fingerprint.Origin.TARGET)) {
          suspect.prints.forEach(list::addMissing);
        } else if (suspect.differs()) {
          suspect.prints.forEach(kept::add);
          count++;
        }
      }
    }
    return count;
  }

  /**
   * Sums the fingerprints into slots by token, and keeps those whose slot does not cancel out. That
   * spares sorting most of the equal ones.
   */
  private void sift(TaskContext context, Sorter<Fingerprint> kept, DifferenceList list) {
    int mask = plan.slots(MOST_SLOTS) - 1;
    long[] sums = new long[named ? 0 : mask + 1];
    BitSet inTarget = new BitSet();
    if (!named) {
      read(
          context,
          frame -> {
            int slot = (int) Fingerprint.token(frame) & mask;
            sums[slot] += Fingerprint.sum(frame);
            if (Fingerprint.origin(frame) == Fingerprint.Origin.TARGET) {
              inTarget.set(slot);
            }
          });
    }

    read(
        context,
        frame -> {
          int slot = (int) Fingerprint.token(frame) & mask;
          if (streams && !inTarget.get(slot)) {
            list.addMissing(Fingerprint.from(frame));
          } else if (named || sums[slot] != 0) {
            kept.add(Fingerprint.from(frame));
          }
        });
  }

  private void read(TaskContext context, Consumer<ByteBuffer> frames) {
    Shuffle.read(context.work(), files, other -> other == shard, frames);
  }

  private void forEachChunk(Sorter<Fingerprint> prints, Consumer<List<Suspect>> compare) {
    for (Cursor<Fingerprint> sorted = prints.sorted(); sorted.hasNext(); ) {
      List<Suspect> chunk = new ArrayList<>();
      for (int weight = 0;
          sorted.hasNext() && chunk.size() < Slice.Keys.MOST && weight < MOST_WEIGHT; ) {
        Suspect suspect = new Suspect(plan, sorted);
        chunk.add(suspect);
        weight += suspect.weight();
      }
      compare.accept(chunk);
    }
  }
}
