package dev.ora2cass.report;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.PartitionSizes;
import dev.ora2cass.model.PartitionSizes.Partition;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.model.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a run's numbers were measured, and which deserve a reader's attention. */
record Figures(RunResult run) {
  private static final long VERY_LARGE_BYTES = 10 << 20;
  private static final long VERY_LARGE_ROWS = 100_000;

  /** Null where the run did not measure it. Any other count of a stopped table is a lower bound. */
  @Nullable Long count(TableResult table, Count count) {
    boolean finished = table.failure() == null;
    boolean measured =
        switch (count) {
          case SOURCE_ROWS, REJECTED, EXPIRED, WRITTEN, DELETED -> true;
          case MISSING, CHANGED, CONFLICTS, EXTRA, NEWER -> finished || differences(table) > 0;
          case REMAINING -> finished;
          case TARGET_ROWS -> finished && !run.someKeys();
        };
    return measured ? table.counts().get(count) : null;
  }

  /** How many differences the table has, of all kinds. */
  static long differences(TableResult table) {
    return Stream.of(Count.MISSING, Count.CHANGED, Count.EXTRA, Count.NEWER)
        .mapToLong(table.counts()::get)
        .sum();
  }

  /** Percentiles of a part of a table would pass for the whole table's. */
  boolean hasSizes(TableResult table) {
    return table.failure() == null && !run.someKeys() && table.sizes().partitions() > 0;
  }

  long total(Count count) {
    return run.tables().stream().mapToLong(table -> table.counts().get(count)).sum();
  }

  /** The counts that the command is about, and any other that is not zero in some table. */
  List<Count> columns() {
    Set<Count> always =
        switch (run.mode()) {
          case MIGRATE -> Set.of(Count.SOURCE_ROWS, Count.REJECTED, Count.WRITTEN);
          case DRY_RUN ->
              Set.of(Count.SOURCE_ROWS, Count.REJECTED, Count.MISSING, Count.CHANGED, Count.EXTRA);
          case VERIFY ->
              Set.of(
                  Count.SOURCE_ROWS, Count.TARGET_ROWS, Count.MISSING, Count.CHANGED, Count.EXTRA);
        };
    Stream<Count> inOrder =
        Stream.concat(
            Stream.of(Count.SOURCE_ROWS, Count.TARGET_ROWS), Arrays.stream(Count.values()));
    return inOrder
        .distinct()
        .filter(count -> always.contains(count) || total(count) > 0)
        .filter(count -> run.tables().stream().anyMatch(table -> count(table, count) != null))
        .toList();
  }

  /** The run's own notes, then one for each very large partition among the largest. */
  static List<String> notes(TableResult table) {
    PartitionSizes sizes = table.sizes();
    List<String> notes = new ArrayList<>(table.notes());
    List<String> veryLarge =
        Stream.concat(sizes.mostBytes().stream(), sizes.mostRows().stream())
            .filter(one -> one.bytes() > VERY_LARGE_BYTES || one.rows() > VERY_LARGE_ROWS)
            .distinct()
            .map(Figures::describe)
            .toList();
    if (!veryLarge.isEmpty()) {
      notes.add(
          "Very large partitions are slow to read, compact and repair; a further partition-key"
              + " column would split them:\n"
              + String.join("\n", veryLarge));
    }
    return notes;
  }

  private static String describe(Partition partition) {
    return Words.key(partition.key())
        + " has "
        + Words.count(partition.rows(), "row")
        + " in "
        + Words.bytes(partition.bytes());
  }
}
