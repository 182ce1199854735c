package dev.ora2cass.reconcile;

import dev.ora2cass.layout.Join;
import dev.ora2cass.layout.Normalizer;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Reject;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.TaskContext;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Turns source rows into logical tuples, and counts the rows, rejects and expired ones. */
final class Reshaper implements Normalizer.Sink {
  /** Rows of a {@link Join}, those of each partition together. */
  interface Rows {
    void forEach(Consumer<Tuple> out) throws SQLException;
  }

  private final Join join;
  private final Outcome outcome;
  private final Consumer<Tuple> accepted;
  private final BiConsumer<Tuple, Reject> rejected;

  private Reshaper(
      TablePlan plan,
      Outcome outcome,
      Consumer<Tuple> accepted,
      BiConsumer<Tuple, Reject> rejected) {
    this.join = new Join(plan.layout().logical());
    this.outcome = outcome;
    this.accepted = accepted;
    this.rejected = rejected;
  }

  /** Rows that expire by {@code now}, in epoch milliseconds, are left out. */
  static void read(
      TablePlan plan,
      long now,
      TaskContext context,
      Outcome outcome,
      Rows rows,
      Consumer<Tuple> accepted,
      BiConsumer<Tuple, Reject> rejected)
      throws SQLException {
    try (Normalizer normalizer =
        new Normalizer(
            plan.layout(),
            plan.maxRowBytes(),
            now,
            new Reshaper(plan, outcome, accepted, rejected))) {
      rows.forEach(
          row -> {
            context.tick();
            outcome.counts().add(Count.SOURCE_ROWS, 1);
            normalizer.add(row);
          });
      normalizer.finish();
    }
  }

  @Override
  public void accept(Tuple tuple) {
    accepted.accept(tuple);
  }

  @Override
  public void reject(Tuple row, Reject reject) {
    outcome.counts().add(Count.REJECTED, 1);
    if (join.tuplesOf(row).isEmpty()) {
      outcome.signs().add(Outcome.Sign.UNKNOWN_REJECTED_KEY);
    }
    rejected.accept(row, reject);
  }

  @Override
  public void expired() {
    outcome.counts().add(Count.EXPIRED, 1);
  }
}
