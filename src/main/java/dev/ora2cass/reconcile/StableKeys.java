package dev.ora2cass.reconcile;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.ora2cass.layout.Join;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.source.Slice;
import dev.ora2cass.source.SourceTable;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Refuses a query whose keys differ between two reads at one moment. Nothing could be proved of it.
 */
record StableKeys(TablePlan plan) implements Task {
  @Override
  public Outcome run(TaskContext context) {
    return context
        .source(plan.extract())
        .at(
            context.snapshot(),
            reader -> {
              readTwice(plan, reader, Slice.WHOLE, context, row -> context.tick());
              return new Outcome();
            });
  }

  /** {@code out} gets the rows of the first read. */
  static void readTwice(
      TablePlan plan,
      SourceTable.Reader reader,
      Slice slice,
      TaskContext context,
      Consumer<Tuple> out)
      throws SQLException {
    Join join = new Join(plan.layout().logical());
    ToLongFunction<Tuple> key =
        row ->
            Hashing.komihash5_0()
                .hashBytesToLong(
                    new Tuple(
                            row.relation(),
                            Arrays.stream(join.identityOf(row.relation()))
                                .mapToObj(row::cell)
                                .toArray(ByteBuffer[]::new))
                        .toBytes());
    long[] sum = {0};
    reader.read(slice, out.andThen(row -> sum[0] += key.applyAsLong(row)));
    reader.read(
        slice,
        row -> {
          context.tick();
          sum[0] -= key.applyAsLong(row);
        });
    if (sum[0] != 0) {
      throw refusal(plan);
    }
  }

  static Failure refusal(TablePlan plan) {
    return Failure.mistake(
        "The keys that the query of "
            + plan.table().name()
            + " gives differ between reads, so its rows cannot be matched with the target's. Make"
            + " the key from stored values, and choose rows by neither chance nor the clock.");
  }
}
