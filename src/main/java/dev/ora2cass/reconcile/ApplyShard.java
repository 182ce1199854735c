package dev.ora2cass.reconcile;

import dev.ora2cass.history.Digest;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.target.TableWriter;
import dev.ora2cass.target.TargetTable;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Mends one shard's differences: deletes at {@code time}, and writes a microsecond later. Its
 * outcome has the digests of the tuples that it put in and of those that they replaced.
 */
record ApplyShard(
    TablePlan plan,
    int shard,
    List<String> files,
    Decision decision,
    long time,
    Digest.Scheme scheme,
    boolean hasOtherStatics)
    implements Task {
  @Override
  public Outcome run(TaskContext context) {
    Table table = plan.table();
    TargetTable target = context.target(table);
    if (decision.deletes() > 0) {
      try (Sorter<Tuple> extras = new Sorter<>(table::compareKeys, Tuple.CODEC)) {
        forEach(
            context,
            difference -> {
              if (difference.source() == null && decision.covers(difference)) {
                extras.add(difference.either());
              }
            });
        new Deletes(plan, target, target.writer(time, context.permit()), context, hasOtherStatics)
            .delete(extras.sorted());
      }
    }
    Writes writes = new Writes(target.writer(time + 1, context.permit()));
    forEach(
        context,
        difference -> {
          context.tick();
          writes.apply(difference);
        });
    writes.writer.finish();
    Outcome outcome = new Outcome();
    outcome.add(Outcome.Side.SOURCE, writes.added.digest());
    outcome.add(Outcome.Side.TARGET, writes.removed.digest());
    return outcome;
  }

  private void forEach(TaskContext context, Consumer<Difference> action) {
    DifferenceList.read(context.work(), files, other -> other == shard, action);
  }

  private final class Writes {
    final TableWriter writer;
    final Digest.Builder added = new Digest.Builder(plan.table(), scheme);
    final Digest.Builder removed = new Digest.Builder(plan.table(), scheme);

    /** The last row that was updated. */
    private @Nullable Tuple row;

    Writes(TableWriter writer) {
      this.writer = writer;
    }

    void apply(Difference difference) {
      Table table = plan.table();
      Tuple source = difference.source();
      Tuple target = difference.target();
      if (!decision.covers(difference)) {
        // An entry expires with its row, even an extra one that is left in it.
        if (row != null
            && difference.kind() == Count.EXTRA
            && !row.expiresWith(difference.either())
            && table.rowKeyOf(row).equals(table.rowKeyOf(difference.either()))) {
          apply(
              new Difference(
                  difference.either().expiring(row.expiresAt()),
                  target,
                  Difference.Standing.PLAIN));
        }
        return;
      }
      if (target != null) {
        removed.add(target);
      }
      if (source == null) {
        return;
      }
      added.add(source);
      if (target == null) {
        writer.insert(source);
        return;
      }
      BitSet cells = table.relationOf(source).differing(source, target);
      if (!source.expiresWith(target) || table.ttl().countsFromWrite()) {
        // Each cell has a TTL of its own.
        IntStream.range(0, source.size())
            .filter(cell -> source.cell(cell) != null)
            .forEach(cells::set);
      }
      row = source.relation() == table.rows().id() ? source : row;
      writer.update(source, cells);
    }
  }
}
