package dev.ora2cass.reconcile;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Shuffle;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.source.Slice;
import dev.ora2cass.target.TargetTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Reads by key what one shard has mended. It counts what still differs, and lists all the shard's
 * differences again, with those as conflicts.
 */
record ReadBackShard(
    TablePlan plan, int shard, List<String> files, Decision decision, Comparison comparison)
    implements Task {
  private static final int MOST_BYTES = 4 << 20;

  @Override
  public Outcome run(TaskContext context) {
    Table table = plan.table();
    Outcome outcome = new Outcome();
    List<Difference> held = new ArrayList<>();
    long[] bytes = {0};
    try (Shuffle out = new Shuffle(context.work(), outcome.files(Outcome.DIFFERENCES))) {
      DifferenceList.read(
          context.work(),
          files,
          other -> other == shard,
          next -> {
            // A row is read once, however many of its entries differ.
            if ((held.size() >= Slice.Keys.MOST || bytes[0] > MOST_BYTES)
                && !table
                    .rowKeyOf(next.either())
                    .equals(table.rowKeyOf(held.get(held.size() - 1).either()))) {
              check(held, context, outcome, out);
              bytes[0] = 0;
            }
            held.add(next);
            bytes[0] += next.bytes();
          });
      check(held, context, outcome, out);
    }
    return outcome;
  }

  private void check(List<Difference> held, TaskContext context, Outcome outcome, Shuffle out) {
    Table table = plan.table();
    TargetTable target = context.target(table);
    List<Difference> mended = held.stream().filter(decision::covers).toList();
    Map<Tuple, Tuple> found =
        TargetRows.find(target, table, mended.stream().map(Difference::either).toList());
    long now = comparison.needsClock() ? target.now() : 0;
    Set<Tuple> left = new TreeSet<>(table::compareKeys);
    Recheck recheck =
        new Recheck(
            plan,
            comparison,
            context,
            false,
            still -> {
              if (still.standing() != Difference.Standing.SETTLED) {
                left.add(still.either());
              }
            });
    for (Difference difference : mended) {
      context.tick();
      comparison
          .compare(difference.source(), found.get(difference.either()), now)
          .ifPresent(recheck::add);
    }
    recheck.flush();
    for (Difference difference : held) {
      boolean stands = left.contains(difference.either());
      boolean conflict = stands && difference.source() != null;
      if (stands && difference.isCounted()) {
        outcome.counts().add(difference.kind(), 1);
        outcome.counts().add(Count.REMAINING, 1);
        outcome.counts().add(Count.CONFLICTS, conflict ? 1 : 0);
      }
      out.add(
          shard, (conflict ? difference.as(Difference.Standing.CONFLICT) : difference).toBytes());
    }
    // A master can be left though its details are not.
    if (!left.isEmpty() && outcome.counts().get(Count.REMAINING) == 0) {
      outcome.counts().add(Count.REMAINING, 1);
    }
    held.clear();
  }
}
