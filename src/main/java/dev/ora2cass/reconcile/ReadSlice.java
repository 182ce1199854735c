package dev.ora2cass.reconcile;

import dev.ora2cass.config.Limits;
import dev.ora2cass.history.Digest;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Backlog;
import dev.ora2cass.pipeline.Measure;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Parts;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.pipeline.TupleSink;
import dev.ora2cass.source.Slice;
import dev.ora2cass.source.SourceTable;
import dev.ora2cass.target.TableWriter;
import dev.ora2cass.target.TargetTable;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Streams one slice of the source into a digest and, if it {@code writes}, into the table.
 *
 * @param now rows that expire by this time, in epoch milliseconds, are left out
 * @param allSizes whether to measure partitions that span slices too, which takes files
 */
record ReadSlice(
    TablePlan plan,
    int slice,
    long now,
    Digest.Scheme scheme,
    @Nullable Writes writes,
    boolean fingerprints,
    boolean allSizes)
    implements Task {
  /** How much of an index's rows is held, so that their copies can be batched by partition. */
  private static final long MOST_HELD = 20 << 20;

  /** {@code begun} is whether an interrupted run may have written a part of the slice. */
  record Writes(long time, boolean begun) implements Serializable {}

  static Failure tooManyRejects(Limits limits) {
    return new Failure(
        Failure.Kind.TOO_MANY_REJECTS,
        "More than "
            + limits.rejects()
            + " rows were rejected, which is past limits.rejects. A dry run lists them all. Mend"
            + " the mapping or the data, or raise the limit.");
  }

  @Override
  public Outcome run(TaskContext context) {
    AtomicInteger attempts = new AtomicInteger();
    Outcome outcome =
        context
            .source(plan.extract())
            .at(
                context.snapshot(),
                reader -> {
                  attempts.incrementAndGet();
                  return attempt(context, reader);
                });
    if (writes != null) {
      context.countRejects(outcome.counts().get(Count.REJECTED));
      // Without one snapshot, an earlier attempt may have written rows that the source has lost.
      if (context.snapshot().id() == null
          && (attempts.get() > 1 || writes.begun() || context.isRetry())) {
        outcome.signs().add(Outcome.Sign.UNCERTAIN_WRITES);
      }
    }
    return outcome;
  }

  /** Each attempt starts from nothing, so one that fails leaves no trace in the counts. */
  private Outcome attempt(TaskContext context, SourceTable.Reader reader) throws SQLException {
    Outcome outcome = new Outcome();
    try (Parts parts = new Parts(context.work(), outcome);
        Fingerprints digest =
            new Fingerprints(
                plan,
                Outcome.Side.SOURCE,
                slice,
                scheme,
                fingerprints ? context.work() : null,
                outcome)) {
      TupleSink sizes = Measure.open(plan.layout(), allSizes, outcome, parts);
      Load load = writes == null ? null : new Load(context, writes.time());
      Consumer<Tuple> store =
          copy -> {
            if (copy.isLeaf() && !plan.table().isVacant(copy)) {
              outcome.addRow(copy);
            }
            sizes.add(copy);
            long hash = digest.add(copy);
            if (load != null) {
              load.insert(copy, hash);
            }
          };
      try {
        Reshaper.read(
            plan,
            now,
            context,
            outcome,
            out -> read(context, reader, out),
            load != null && plan.layout().regroups()
                ? row -> load.hold(row, store)
                : row -> plan.layout().spread(row, store),
            (row, reject) -> {
              parts.add(Outcome.REJECTS, reject.toBytes());
              digest.addRejected(row);
              if (load != null && context.hasTooManyRejects(outcome.counts().get(Count.REJECTED))) {
                throw tooManyRejects(context.limits());
              }
            });
      } catch (SQLException | Failure e) {
        if (load == null
            || (e instanceof Failure failure && failure.kind() != Failure.Kind.TOO_MANY_REJECTS)) {
          throw e;
        }
        // The next attempt must not overtake this one's writes.
        load.writer.finish();
        if (e instanceof Failure failure) {
          return outcome.fail(failure);
        }
        throw e;
      }
      if (load != null && !load.finish(store)) {
        outcome.signs().add(Outcome.Sign.UNCERTAIN_WRITES);
      }
      sizes.finish();
    }
    return outcome;
  }

  /** At one snapshot for the whole run, ending a query early would save no undo. */
  private void read(TaskContext context, SourceTable.Reader reader, Consumer<Tuple> rows)
      throws SQLException {
    Slice range = plan.slicing().slices().get(slice);
    if (context.snapshot().id() != null) {
      reader.read(range, rows);
      return;
    }
    try (Backlog backlog = new Backlog(Backlog.PATIENCE, rows)) {
      reader.read(range, backlog::add);
      backlog.finish();
    }
  }

  /** The writes of one attempt. */
  private final class Load {
    final TableWriter writer;
    private final TaskContext context;
    private final WriteSample sample;
    private final List<Tuple> held = new ArrayList<>();
    private long heldBytes;

    Load(TaskContext context, long time) {
      TargetTable target = context.target(plan.table());
      this.context = context;
      this.writer = target.writer(time, context.permit());
      this.sample = new WriteSample(plan.table(), target, time);
    }

    void insert(Tuple copy, long hash) {
      writer.insert(copy);
      sample.offer(copy, hash);
    }

    void hold(Tuple row, Consumer<Tuple> store) {
      held.add(row);
      heldBytes += row.heapBytes() + (long) Long.BYTES * plan.layout().copies();
      if (heldBytes > MOST_HELD) {
        release(store);
      }
    }

    /** Each of an index's copies counts as a row against the pace. */
    private void release(Consumer<Tuple> store) {
      plan.layout().spreadAll(held, store.andThen(copy -> context.keepPace()));
      held.clear();
      heldBytes = 0;
    }

    /**
     * Returns false if the table lacks something of the sample. A scan follows fingerprints anyway.
     */
    boolean finish(Consumer<Tuple> store) {
      release(store);
      writer.finish();
      return fingerprints || sample.isStored();
    }
  }
}
