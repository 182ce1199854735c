package dev.ora2cass.reconcile;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.Counts;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Shuffle;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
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
  @Override
  public Outcome run(TaskContext context) {
    Outcome outcome = new Outcome();
    try (Shuffle out = new Shuffle(context.work(), outcome.files(Outcome.DIFFERENCES))) {
      Check check = new Check(context, outcome, out);
      DifferenceList.read(context.work(), files, other -> other == shard, check::add);
      check.flush();
    }
    return outcome;
  }

  private final class Check {
    private final Table table = plan.table();
    private final TaskContext context;
    private final Counts counts;
    private final Shuffle out;
    private final Recheck recheck;
    private final List<Difference> held = new ArrayList<>();
    private final Set<Tuple> left = new TreeSet<>(table::compareKeys);
    private long heldBytes;

    Check(TaskContext context, Outcome outcome, Shuffle out) {
      this.context = context;
      this.counts = outcome.counts();
      this.out = out;
      this.recheck =
          new Recheck(
              plan,
              comparison,
              context,
              false,
              outcome,
              still -> {
                if (still.standing() != Difference.Standing.SETTLED) {
                  left.add(still.either());
                }
              });
    }

    /** A row is read once, however many of its entries differ. */
    void add(Difference next) {
      if (heldBytes > Sorter.MEMORY / 4
          && !table
              .rowKeyOf(next.either())
              .equals(table.rowKeyOf(held.get(held.size() - 1).either()))) {
        flush();
      }
      held.add(next);
      heldBytes += next.heapBytes();
    }

    void flush() {
      TargetTable target = context.target(table);
      List<Difference> mended = held.stream().filter(decision::covers).toList();
      Map<Tuple, Tuple> found =
          TargetRows.find(target, table, mended.stream().map(Difference::either).toList());
      long now = comparison.needsClock() ? target.now() : 0;
      for (Difference difference : mended) {
        context.tick();
        comparison
            .compare(difference.source(), found.get(difference.either()), now)
            .ifPresent(recheck::add);
      }
      recheck.flush();
      held.forEach(this::list);
      // A master can be left though its details are not.
      if (!left.isEmpty() && counts.get(Count.REMAINING) == 0) {
        counts.add(Count.REMAINING, 1);
      }
      held.clear();
      left.clear();
      heldBytes = 0;
    }

    private void list(Difference difference) {
      boolean stands = left.contains(difference.either());
      boolean conflict = stands && difference.source() != null;
      if (stands && difference.isCounted()) {
        counts.add(difference.kind(), 1);
        counts.add(Count.REMAINING, 1);
        counts.add(Count.CONFLICTS, conflict ? 1 : 0);
      }
      out.add(
          shard, (conflict ? difference.as(Difference.Standing.CONFLICT) : difference).toBytes());
    }
  }
}
